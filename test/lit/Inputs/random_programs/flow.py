"""True counts, as sums of what a program tallies and of unknowns that follow from that."""

# The first tallies are those that step.c and prelude.h name.
ALL_CALLS, CALLS_THAT_CAN_JUMP, RESERVED = 0, 1, 5


class Count:
    """A sum of variables, each with a factor. Tallies are numbered from 0, unknowns below it."""

    def __init__(self, terms=(), origins=()):
        self.terms = {variable: factor for variable, factor in dict(terms).items() if factor}
        # How much of it has come straight from the code of each line.
        self.origins = dict(origins)

    def __add__(self, other):
        variables = self.terms.keys() | other.terms.keys()
        lines = self.origins.keys() | other.origins.keys()
        return Count(
            {v: self.terms.get(v, 0) + other.terms.get(v, 0) for v in variables},
            {line: self.part_from(line) + other.part_from(line) for line in lines},
        )

    def __sub__(self, other):
        return Count(self.terms) + Count({v: -factor for v, factor in other.terms.items()})

    def coming_from(self, line):
        return Count(self.terms, {line: Count(self.terms)})

    def part_from(self, line):
        return self.origins.get(line, NEVER)

    def value(self, values):
        """Returns None if the tallies do not settle it."""
        if self.terms.keys() <= values.keys():
            return sum(values[variable] * factor for variable, factor in self.terms.items())
        return None


NEVER = Count()


def tallied(*indices):
    return Count(dict.fromkeys(indices, 1))


class Flow:
    """Equations that hold however a run ends: none assumes that a call returns."""

    def __init__(self):
        self.tallies = RESERVED
        self.unknowns = 0
        self.zeros = []

    def new_tallies(self, number):
        self.tallies += number
        return self.tallies - number

    def unknown(self):
        self.unknowns += 1
        return Count({-self.unknowns: 1})

    def equate(self, left, right):
        self.zeros.append(left - right)

    def solve(self, tallies):
        """Returns the value of each variable that follows from these tallies."""
        values = dict(enumerate(tallies))
        unsolved = self.zeros
        while True:
            left = [zero for zero in unsolved if not settle(zero, values)]
            if len(left) == len(unsolved):
                return values
            unsolved = left


def settle(zero, values):
    """Uses up an equation, unless it still has several unknowns."""
    missing = [variable for variable in zero.terms if variable not in values]
    if len(missing) > 1:
        return False
    for variable in missing:
        values[variable] = 0
        values[variable] = -zero.value(values) // zero.terms[variable]
        assert values[variable] >= 0, "the tallies give a negative count"
    assert zero.value(values) == 0, "the tallies contradict each other"
    return True
