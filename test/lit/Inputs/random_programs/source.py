"""The text of a program, with the true counts of each line."""

import contextlib
import dataclasses
import itertools

from .flow import NEVER, Flow, tallied


@dataclasses.dataclass
class Line:
    text: str = ""
    # llvm-cov gives a line the highest of these: how often it was started, and how often
    # each region that begins on it was. With none, the line's count is not checked.
    counts: list = dataclasses.field(default_factory=list)
    # The true and false counts of each condition, with those in the macros that it uses.
    branches: list = dataclasses.field(default_factory=list)
    in_template: bool = False


class Source:
    """Writes code from left to right. `here` is how often control reaches the end so far."""

    def __init__(self):
        self.flow = Flow()
        self.here = NEVER
        self.macros = []
        self.lines = []
        self.indent = 0
        self.in_template = False
        self.in_macro = False
        self.numbers = itertools.count(1)

    def name(self, stem):
        return f"{stem}{next(self.numbers)}"

    def line(self, text="", checked=True):
        counts = [self.here] if checked else []
        self.lines.append(Line("  " * self.indent + text, counts, [], self.in_template))

    def put(self, text):
        self.lines[-1].text += text

    def region(self, count):
        """Goes on in a region of clang's, which is entered that often."""
        self.here = count
        if self.lines[-1].counts:
            self.lines[-1].counts.append(count)

    def branch(self, true, false):
        self.lines[-1].branches.append((true, false))

    def lose_count(self):
        """Follows a call, which may return any number of times."""
        self.here = self.flow.unknown()

    def tally(self):
        index = self.flow.new_tallies(1)
        self.put(f"++tally[{index}]; ")
        self.flow.equate(self.here, tallied(index))
        self.here = tallied(index)

    def step(self, callee="step"):
        """Writes a call, and returns how often its result is odd and even.

        It is step() that tallies these, so the program has no instruction for it.
        """
        site = self.flow.new_tallies(3)
        self.put(f"{callee}({site})")
        self.flow.equate(self.here, tallied(site))
        self.here = tallied(site + 1, site + 2)
        return tallied(site + 2), tallied(site + 1)

    @contextlib.contextmanager
    def indented(self, levels=1):
        self.indent += levels
        yield
        self.indent -= levels

    @contextlib.contextmanager
    def macro(self):
        """What is written meanwhile becomes a new macro, which is used here."""
        name = self.name("MACRO")
        outer = self.lines, self.in_macro
        self.lines, self.in_macro = [Line(f"#define {name}() ")], True
        yield
        body = self.lines
        self.lines, self.in_macro = outer
        self.macros += [Line(line.text + " \\") for line in body[:-1]] + [Line(body[-1].text)]
        self.put(f"{name}()")
        self.lines[-1].branches += [branch for line in body for branch in line.branches]

    @contextlib.contextmanager
    def macro_arguments(self):
        """Regions in these belong to the macro's definition, not to the line."""
        line, outer = self.lines[-1], self.in_macro
        counts, self.in_macro = list(line.counts), True
        yield
        line.counts, self.in_macro = counts, outer

    def all_lines(self):
        return self.macros + self.lines
