"""Random conditions and values. A condition returns how often it is true and false."""

from .flow import NEVER, tallied
from .source import Source


class Expressions:
    def __init__(self, rng):
        self.rng = rng
        self.out = Source()
        self.flow = self.out.flow
        # Programs range from nearly all tallies to nearly none, like real code.
        self.tally_rate = rng.choice([0.1, 0.4, 0.9])
        self.functions = []  # Calls that can be written, with a value or without.
        self.procedures = []
        self.classes = []

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, weights):
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def call(self, callees):
        self.out.put(self.rng.choice(callees))
        self.out.lose_count()

    def operand(self, place):
        """Writes a number that has no branch in it."""
        if self.functions and place.may_call and self.chance(0.25):
            self.call(self.functions)
        elif self.chance(0.7):
            self.out.step()
        else:
            self.out.put(self.rng.choice(["(x >> 1)", "mix(x)"]))

    def split(self, text):
        """Ends a test that nothing tallies."""
        self.out.put(text)
        true = self.flow.unknown()
        return true, self.out.here - true

    def bare_leaf(self, place):
        out = self.out
        if self.chance(self.tally_rate):
            index = self.flow.new_tallies(2)
            out.put("(v = ")
            self.operand(place)
            out.put(f" & 1, ++tally[{index} + !!v], v)")
            self.flow.equate(out.here, tallied(index, index + 1))
            return tallied(index + 1), tallied(index)
        if self.chance(0.6):
            sides = out.step()
            out.put(" & 1")
            return sides
        self.operand(place)
        return self.split(" % 3 != 0")

    def branch(self, sides):
        self.out.branch(*sides)
        return tuple(map(self.out.mine, sides))

    def leaf(self, place):
        if self.chance(0.8):
            return self.branch(self.bare_leaf(place))
        opening = self.rng.choice(["!(", "LIKELY("])
        self.out.put(opening)
        true, false = self.bare_leaf(place)
        self.out.put(")")
        return self.branch((false, true) if opening == "!(" else (true, false))

    def separate(self, operator, must_break=False):
        """Writes an operator, at times at the end of a line or at the start of one."""
        out = self.out
        if out.in_macro or not (must_break or self.chance(0.25)):
            out.put(f" {operator} ")
        elif self.chance(0.5):
            out.put(f" {operator}")
            out.line("    ")
        else:
            out.line(f"    {operator} ")

    def join(self, left, operator, place, size=1):
        """Writes the rest of an && or ||, given the sides of its left operand."""
        out = self.out
        true, false = left
        # In a template, the branches of a line can only be compared as a sum.
        self.separate(operator, must_break=out.in_template)
        out.here = true if operator == "&&" else false
        right_true, right_false = self.condition(place, size, nested=True)
        if operator == "&&":
            return right_true, false + right_false
        return true + right_true, right_false

    def logical(self, place, size):
        on_left = self.rng.randrange(1, size)
        left = self.condition(place, on_left, nested=True)
        return self.join(left, self.rng.choice(["&&", "||"]), place, size - on_left)

    def condition(self, place, size=None, nested=False):
        out = self.out
        size = size or self.rng.choice([1, 1, 1, 2, 2, 3, 4])
        if size == 1:
            return self.leaf(place)
        if self.chance(0.15):
            with out.macro(self.rng.choice([1, 1, 2])):
                return self.parenthesised(place, size)
        if self.chance(0.15):
            out.put("!")
            return self.parenthesised(place, size)[::-1]
        return self.parenthesised(place, size) if nested else self.logical(place, size)

    def parenthesised(self, place, size):
        self.out.put("(")
        sides = self.logical(place, size)
        self.out.put(")")
        return sides

    def value(self, place):
        kinds = {self.operand: 6, self.choice: 2, self.gnu_choice: 1, self.truth: 1}
        self.pick(kinds)(place)

    def choice(self, place):
        out, fails = self.out, self.chance(0.2)
        if fails:
            out.step()
        true, false = self.branch(self.split(" >= 0")) if fails else self.condition(place)
        self.separate("?")
        out.here = true
        self.operand(place)
        after_true = out.here
        self.separate(":")
        out.here = false
        if fails:
            out.put(self.failing_arm())
            out.here = NEVER
        else:
            self.operand(place)
        out.here += after_true

    def failing_arm(self):
        return "(give_up(), 0)"

    def gnu_choice(self, place):
        out = self.out
        true, false = self.branch(self.bare_leaf(place))
        out.put(" ?: ")
        out.here = false
        self.operand(place)
        out.here += true

    def truth(self, place):
        true, false = self.logical(place, self.rng.choice([2, 3]))
        self.out.here = true + false
