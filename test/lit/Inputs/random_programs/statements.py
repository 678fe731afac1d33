"""Random statements of C. Each is written on a line that its caller has begun."""

import dataclasses

from .expressions import Expressions
from .flow import NEVER, tallied

MAX_DEPTH = 3
SWITCH_VALUES = 6


class Target:
    """Where jumps go, and how often they arrive."""

    def __init__(self, statement, place):
        self.statement = statement
        self.objects = place.objects
        self.arrivals = NEVER


@dataclasses.dataclass(frozen=True)
class Place:
    """What a statement may do where it stands."""

    depth: int = 0
    loops: int = 0
    objects: int = 0  # Those in scope that have destructors.
    targets: tuple = ()
    may_declare: bool = True
    may_setjmp: bool = False
    may_suspend: bool = False
    in_handler: bool = False
    is_inner: bool = False  # In a lambda or a local class, which may never be emitted.

    @property
    def may_call(self):
        """Calls from nested loops would make some runs very long."""
        return self.loops < 2

    def but(self, **changes):
        return dataclasses.replace(self, **changes)

    def deeper(self):
        return self.but(depth=self.depth + 1)

    def with_targets(self, *new):
        hidden = [target.statement for target in new]
        return self.but(targets=(*(t for t in self.targets if t.statement not in hidden), *new))


class Statements(Expressions):
    def simple_kinds(self, place):
        """Those that need no braces around them, with their weights."""
        return {
            self.plain_step: 6,
            self.assignment: 4,
            self.plain_call: 3 * bool(self.procedures and place.may_call),
            self.long_call: 1,
            self.library_macro: 2,
            self.simple_macro: 2,
        }

    def compound_kinds(self, place):
        return {
            self.if_chain: 6,
            self.early_exit: 4,
            self.for_loop: 2,
            self.while_loop: 1,
            self.do_loop: 1,
            self.switch: 2,
            self.goto_forward: 1,
            self.goto_back: 0.5,
            self.statement_macro: 2,
            self.block: 0.5,
            self.block_argument: self.may_start_argument(),
            self.setjmp: 3 * (place.may_setjmp and place.may_declare),
        }

    def may_start_argument(self):
        return not (self.out.in_macro or self.out.macro_line or self.out.in_template)

    def begin_line(self):
        self.out.line()
        if self.chance(self.tally_rate):
            self.out.tally()

    def statement(self, place):
        self.begin_line()
        if place.depth < MAX_DEPTH and self.chance(0.65 - 0.15 * place.depth):
            self.pick(self.compound_kinds(place))(place.deeper())
        else:
            self.pick(self.simple_kinds(place))(place)

    def contents(self, place, length=None, last=None):
        """Writes statements and a closing brace. `last` writes the last statement."""
        out, inner = self.out, place.but(may_declare=not self.out.in_macro)
        with out.indented():
            for _ in range(length or self.rng.choice([1, 1, 2, 3])):
                if self.declares(inner):
                    inner = inner.but(objects=inner.objects + 1)
                else:
                    self.statement(inner)
            if last:
                self.begin_line()
                last(inner)
        out.line("}")
        if inner.objects > place.objects:
            out.arrive()

    def declares(self, place):
        """May write a line that declares an object with a destructor."""
        return False

    def block(self, place, last=None):
        self.out.put("{")
        self.contents(place, last=last)

    def function_body(self, place, leave, length=None, last=None):
        """`leave` is the statement that returns."""
        out = self.out
        out.put("{")
        out.enter(out.here)
        volatile = "volatile " if place.may_setjmp else ""
        out.line(f"  {volatile}unsigned n1, n2, n3, n4;")
        out.line("  ")
        out.put(f"{volatile}unsigned x = d;")
        place = place.with_targets(Target(leave, place))
        self.contents(place, length or self.rng.randint(2, 4), last)

    def body(self, place, count, last=None, may_nest=False):
        """Writes what an if or a loop controls. Returns whether it has braces."""
        out = self.out
        if self.chance(0.65):
            out.put(" ")
            out.here = count
            self.block(place, last=last)
            return True
        out.here = count
        if self.chance(0.7):
            out.line("  ")
        else:
            out.put(" ")
        kinds = self.simple_kinds(place)
        # No else may follow an if in there.
        if may_nest and place.depth < MAX_DEPTH:
            kinds |= {self.if_chain: 3, self.for_loop: 2}
            place = place.deeper()
        (last or self.pick(kinds))(place)
        return False

    def plain_step(self, place):
        self.out.step()
        self.out.put(";")

    def plain_call(self, place):
        self.call(self.procedures)
        self.out.put(";")

    def assignment(self, place):
        self.out.put("x += ")
        self.value(place)
        self.out.put(";")

    def long_call(self, place):
        """Clang evaluates arguments from left to right on all our targets."""
        out = self.out
        out.lines[-1].text += "x += sum("
        head = out.current
        for index, after in enumerate([",", ",", ");"]):
            if index or self.chance(0.5):
                out.line("    ")
            self.operand(place)
            out.put(after)
        # The first line's own code may be only the call, which comes last.
        head.count = head.count or out.here

    def library_macro(self, place):
        out = self.out
        kind = self.rng.choice(["TRACE", "TRACE_IF", "ASSERT"])
        if kind == "TRACE":
            out.step("TRACE")
        elif kind == "TRACE_IF":
            out.put("TRACE_IF(")
            out.here, false = self.branch(self.bare_leaf(place))
            out.put(", ")
            out.step()
            out.put(")")
            out.here += false
        else:
            out.put("ASSERT(")
            out.step()
            out.here, _ = self.branch(self.split(" >= 0"))
            out.put(")")
        out.put(";")

    def simple_macro(self, place):
        with self.out.macro(self.rng.choice([1, 2, 3])):
            self.out.put("x += ")
            self.value(place)
        self.out.put(";")

    def block_argument(self, place):
        self.out.put("WITH_V(")
        with self.out.macro_argument():
            self.out.line("  {")
            # The macro has a loop of its own.
            targets = [t for t in place.targets if t.statement not in ("break;", "continue;")]
            self.contents(place.but(targets=targets))
            self.out.line(");")

    def statement_macro(self, place):
        out = self.out
        with out.macro(self.rng.choice([1, 1, 2])):
            if self.chance(0.3):
                self.if_chain(place)
                return
            leave = Target("break;", place)
            inner = place.but(targets=[t for t in place.targets if t.statement != "continue;"])
            out.put("do ")
            self.block(inner.with_targets(leave))
            out.lines[-1].text += " while (0)"
            self.land(leave)
        out.put(";")

    def jump(self, place):
        self.jump_to(self.rng.choice(place.targets), place)

    def jump_to(self, target, place):
        out = self.out
        out.current.may_be_merged = out.current.count is None
        out.put(target.statement)
        if place.objects > target.objects:
            out.lose_count()
        target.arrivals += out.here
        self.leave()

    def leave(self):
        self.out.here = NEVER

    def land(self, target):
        self.out.here += target.arrivals

    def whole_condition(self, place):
        return self.condition(place)

    def if_chain(self, place):
        out = self.out
        out.put("if (")
        true, false = self.whole_condition(place)
        out.put(")")
        braces = self.body(place, true, self.jump if place.targets and self.chance(0.2) else None)
        after_true, out.here = out.here, false
        if self.chance(0.5):
            if braces and self.chance(0.5):
                out.put(" else")
            else:
                out.line("else")
            if self.chance(0.4):
                out.put(" ")
                self.if_chain(place)
            else:
                self.body(place, false, may_nest=True)
        out.here += after_true

    def only_if(self, sides, place, last):
        """Ends an if that has no else, after its condition."""
        self.out.put(")")
        self.body(place, sides[0], last)
        self.out.here += sides[1]

    def early_exit(self, place):
        out = self.out
        out.put("if (")
        if place.targets and self.chance(0.8):
            self.only_if(self.condition(place), place, self.jump)
        else:
            out.step()
            self.only_if(self.branch(self.split(" < 0")), place, self.fail)

    def fail(self, place):
        self.out.put("give_up();")
        self.leave()

    def bounded(self, place, bound):
        sides = self.branch(self.split(bound))
        return self.join(sides, "&&", place) if self.chance(0.4) else sides

    def counter(self, place):
        """Sets the function's variable for loops at this depth, and begins another line."""
        self.out.put(f"n{place.depth} = {self.rng.randint(1, 3)};")
        self.begin_line()
        return f"n{place.depth}-- > 0"

    def loop_body(self, place, count, braces=False):
        """Leaves `here` at the count of those that go round, and returns the break's target."""
        leave, again = Target("break;", place), Target("continue;", place)
        inner = place.with_targets(leave, again)
        if braces:
            self.out.here = count
            self.block(inner)
        else:
            self.body(inner, count, may_nest=True)
        self.land(again)
        return leave

    def for_loop(self, place):
        out, place = self.out, place.but(loops=place.loops + 1)
        entries, tests, rounds = out.here, self.flow.unknown(), self.flow.unknown()
        out.put("for (int i = 0; ")
        head, out.here = out.current, out.mine(tests)
        true, false = self.bounded(place, f"i < {self.rng.choice(['2', '3', 'd'])}")
        out.here = out.mine(rounds)
        out.put("; ++i")
        if self.chance(0.3):
            out.put(", ")
            out.step()
        out.put(")")
        self.flow.equate(tests, entries + out.here)
        out.loop(head, out.here)
        leave = self.loop_body(place, true)
        self.flow.equate(rounds, out.here)
        out.here = false
        self.land(leave)

    def while_loop(self, place):
        out, place = self.out, place.but(loops=place.loops + 1)
        bound = self.counter(place)
        entries, tests = out.here, self.flow.unknown()
        out.put("while (")
        head, out.here = out.current, out.mine(tests)
        true, false = self.bounded(place, bound)
        out.put(")")
        leave = self.loop_body(place, true)
        self.flow.equate(tests, entries + out.here)
        out.loop(head, out.here)
        out.here = false
        self.land(leave)

    def go_round(self):
        """Starts a loop whose first code is on the next line, unless this is a macro."""
        out = self.out
        if out.in_macro:
            out.loop(out.current)
        out.arrive()
        return out.here

    def do_loop(self, place):
        out, place = self.out, place.but(loops=place.loops + 1)
        bound = self.counter(place)
        entries = out.here
        out.put("do ")
        rounds = self.go_round()
        leave = self.loop_body(place, out.here, braces=True)
        out.put(" while (")
        true, out.here = self.bounded(place, bound)
        out.put(");")
        self.flow.equate(rounds, entries + true)
        self.land(leave)

    def switch_value(self, place):
        """Returns the first of the tallies for each value, if it has any."""
        out = self.out
        if self.chance(0.3):
            self.operand(place)
            out.put(f" % {SWITCH_VALUES}u")
            return None
        first = self.flow.new_tallies(SWITCH_VALUES)
        out.put("v = ")
        self.operand(place)
        out.put(f" % {SWITCH_VALUES}u, ++tally[{first} + v], v")
        return first

    def switch(self, place):
        out = self.out
        out.put("switch (")
        first_tally = self.switch_value(place)
        out.put(") {")
        head, total = out.current, out.here

        def taken(values):
            if first_tally is None:
                return self.flow.unknown()
            return tallied(*(first_tally + value for value in values))

        labels = {"case 0:": [0], "case 1:": [1], "case 2 ... 3:": [2, 3], "case 4:": [4]}
        labels = dict(self.rng.sample(list(labels.items()), self.rng.randint(1, 3)))
        others = set(range(SWITCH_VALUES)).difference(*labels.values())
        cases = [(label, taken(values)) for label, values in labels.items()]
        unmatched = taken(others)
        self.flow.equate(total, sum((count for _, count in cases), unmatched))
        if self.chance(0.5):
            cases.insert(self.rng.randint(0, len(cases)), ("default:", unmatched))
            unmatched = NEVER
        else:
            head.branches.append((total - unmatched, unmatched))

        leave = Target("break;", place)
        inner = place.with_targets(leave).but(may_declare=False)
        out.here = NEVER
        for label, count in cases:
            out.here += count.coming_from(head)
            out.line(label)
            out.branch(count, total - count)
            if label != cases[-1][0] and self.chance(0.15):
                continue
            with out.indented():
                self.statement(inner)
                if self.chance(0.7):
                    self.begin_line()
                    self.jump_to(leave, inner)
        out.line("}")
        out.here += unmatched.coming_from(head)
        self.land(leave)

    def goto_forward(self, place):
        out, label = self.out, self.out.name("done")
        target = Target(f"goto {label};", place)
        inner = place.with_targets(target).but(may_declare=False)
        out.put("if (")
        self.only_if(self.condition(inner), inner, lambda at: self.jump_to(target, at))
        self.statement(inner)
        self.land(target)
        out.line(f"{label}:")
        self.statement(place.but(may_declare=False))

    def goto_back(self, place):
        out, label = self.out, self.out.name("again")
        target = Target(f"goto {label};", place)
        inner = place.but(may_declare=False, loops=place.loops + 1)
        out.put(f"n{place.depth} = 2;")
        entries = out.here
        rounds = self.go_round()
        out.line(f"{label}:")
        self.statement(inner)
        self.begin_line()
        out.put("if (")
        sides = self.bounded(inner, f"n{place.depth}-- > 0")
        self.only_if(sides, inner, lambda at: self.jump_to(target, at))
        self.flow.equate(rounds, entries + target.arrivals)

    def setjmp(self, place, last=None):
        """No jump leaves the first block, so that it is always disarmed."""
        out, landing = self.out, self.out.name("landing")
        out.lines[-1].text += f"struct landing {landing};"
        self.begin_line()
        direct, jumped = out.here, self.flow.unknown()
        out.put(f"if (setjmp({landing}.buffer) == 0) {{")
        out.branch(direct, jumped)
        out.line("  ")
        out.put(f"arm(&{landing});")
        self.contents(place.but(targets=()), last=last)
        after_direct, out.here = out.here, jumped
        if self.chance(0.7):
            out.line("else")
            self.body(place.but(targets=()), jumped)
        out.here += after_direct
        out.line()
        out.put(f"disarm(&{landing});")
