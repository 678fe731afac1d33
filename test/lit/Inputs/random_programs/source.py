"""The text of a program, with the true counts of each line."""

import contextlib
import dataclasses
import itertools
import re

from .flow import NEVER, Count, Flow, tallied

# What has no instruction of its own.
NOT_CODE = re.compile(r"([\s{}();,?:]|&&|\|\||else|do|try|catch \(.*\))*")


@dataclasses.dataclass(eq=False)
class Line:
    text: str = ""
    # How often control has entered its code, or None if it has no code.
    count: Count | None = None
    # If not, `count` is only a lower bound that is 0 when the truth is.
    is_exact: bool = True
    is_checked: bool = True
    # Clang may merge a jump out of a scope into that scope's clean-ups, which leaves it no code.
    may_be_merged: bool = False
    # The true and false counts of each condition, with those in the macros that it uses.
    branches: list = dataclasses.field(default_factory=list)
    in_template: bool = False
    # For a line in a macro's argument, that of the macro's name.
    macro_line: "Line | None" = None


class Source:
    """Writes code from left to right. `here` is how often control reaches the end so far."""

    def __init__(self):
        self.flow = Flow()
        self.here = NEVER
        self.macros = []
        self.lines = []
        self.indent = 0
        self.in_template = False

        self.use = None  # The line that uses the macro whose definition is being written.
        self.macro_line = None
        self.numbers = itertools.count(1)

    def name(self, stem):
        return f"{stem}{next(self.numbers)}"

    @property
    def in_macro(self):
        return self.use is not None

    @property
    def current(self):
        """The line that code counts for."""
        return self.use or self.lines[-1]

    def line(self, text="", checked=True):
        """Starts a line with text that is not code."""
        indent = "  " * self.indent
        self.lines.append(
            Line(
                indent + text,
                is_checked=checked,
                in_template=self.in_template,
                macro_line=self.macro_line,
            )
        )

    def put(self, text):
        self.lines[-1].text += text
        if not NOT_CODE.fullmatch(text):
            self.enter(self.here - self.here.part_from(self.current))
            self.here = self.mine(self.here)

    def enter(self, count):
        # Where clang joins the ways through a condition, it cannot be told which has entered.
        if self.current.count and count.terms:
            self.current.is_exact = False
        self.current.count = count + (self.current.count or NEVER)

    def mine(self, count):
        """Says that the count comes from the code that has just been written."""
        return count.coming_from(self.current)

    def loop(self, line, rounds=None):
        """Says how often control has gone back to the start of a loop, if that is known."""
        if self.use or rounds is None:
            line.is_exact = False
        else:
            line.count += rounds

    def branch(self, true, false):
        self.current.branches.append((true, false))

    def lose_count(self):
        """Follows a call, which may return any number of times."""
        self.here = self.mine(self.flow.unknown())

    def arrive(self):
        """Starts code that an unknown number of jumps, calls or exceptions lead to.

        All of a macro is on one line, so there they come from that line.
        """
        self.here = self.mine(self.flow.unknown()) if self.in_macro else self.flow.unknown()

    def tally(self):
        index = self.flow.new_tallies(1)
        self.put(f"++tally[{index}]; ")
        self.flow.equate(self.here, tallied(index))
        self.here = self.mine(tallied(index))

    def step(self, callee="step"):
        """Writes a call, and returns how often its result is odd and even.

        It is step() that tallies these, so the program has no instruction for it.
        """
        site = self.flow.new_tallies(3)
        self.put(f"{callee}({site})")
        self.flow.equate(self.here, tallied(site))
        self.here = self.mine(tallied(site + 1, site + 2))
        return tallied(site + 2), tallied(site + 1)

    @contextlib.contextmanager
    def indented(self, levels=1):
        self.indent += levels
        yield
        self.indent -= levels

    @contextlib.contextmanager
    def macro(self, levels=1):
        """What is written meanwhile becomes a new macro, which is used here.

        With more levels, the macro that is used here is only another name for the next.
        """
        name = self.name("MACRO")
        outer = self.lines, self.use
        self.use, self.lines = self.current, [Line(f"#define {name}() ")]
        yield
        body = self.lines
        self.lines, self.use = outer
        self.macros += [Line(line.text + " \\") for line in body[:-1]] + [Line(body[-1].text)]
        for _ in range(levels - 1):
            name, inner = self.name("MACRO"), name
            self.macros.append(Line(f"#define {name}() {inner}()"))
        self.lines[-1].text += f"{name}()"

    @contextlib.contextmanager
    def macro_argument(self):
        """What is written meanwhile, on later lines, is an argument of the macro on this one."""
        self.macro_line = self.current
        self.current.is_exact = False
        yield
        self.macro_line = None

    def all_lines(self):
        return self.macros + self.lines
