"""Where a report differs from a trace."""

import collections
import functools
import json
import os
import re
from pathlib import Path

from .instructions import output_of

JUMP = re.compile(rb"\b(break|continue|goto|return)\b")


@functools.cache
def text_of(path):
    return [b"", *Path(path).read_bytes().splitlines()]


def read_lcov(text):
    counts = {}
    for row in text.splitlines():
        key, _, value = row.partition(":")
        if key == "SF":
            path = value
        elif key == "DA":
            line, count = map(int, value.split(","))
            counts[path, line] = count
    return counts


class Functions:
    """Those that have a mapping. The compiler's own, and initialisers of globals, have none."""

    def __init__(self, export):
        self.first_lines, self.spans, self.unused = set(), {}, set()
        for function in json.loads(output_of(*export, "--skip-expansions"))["data"][0]["functions"]:
            path, regions = function["filenames"][0], function["regions"]
            first, last = regions[0][0], max(region[2] for region in regions if not region[5])
            self.first_lines.add((path, first))
            self.spans[function["name"].rpartition(":")[2]] = path, first, last
            if len(regions) == 1:
                self.unused.update((path, line) for line in range(first, last + 1))

    def has_line(self, name, path, line):
        """Not so for the default initialisers that a constructor runs."""
        own, first, last = self.spans.get(name, (None, 0, 0))
        return path == own and first <= line <= last


def is_code(instruction, text):
    """Any other jump has the position of a brace, of a loop, or of the statement before it."""
    rest = text[instruction.column - 1 :]
    if instruction.is_jump:
        return JUMP.match(rest)
    # A prologue has no column. What is at && tests the operand before, or is the join after.
    return instruction.column and not rest.startswith((b"}", b"&&", b"||"))


def steady_count(instructions):
    """The line's count, if in each function all its instructions have run equally often."""
    counts = collections.defaultdict(set)
    for it in instructions:
        counts[it.function].add(it.count)
    return sum(map(min, counts.values())) if all(len(it) == 1 for it in counts.values()) else None


def compare(shown, traced, compiled, functions, figures):
    """Yields (path, line, fault) for each line that differs. `compiled` has those with code."""
    for place in sorted(shown.keys() | traced.keys()):
        path, line = place
        own = traced.get(place, [])
        if not shown.get(place):
            own = [it for it in own if functions.has_line(it.function, path, line)]
        if not own and place not in shown:
            continue
        text, count = text_of(path)[line], shown.get(place)
        is_first = place in functions.first_lines
        code = [it for it in own if is_first or is_code(it, text)]
        # A jump to the next instruction leaves none.
        if place not in compiled and JUMP.search(text):
            continue
        figures["lines"] += count is not None
        figures["run"] += bool(count)
        # A macro may be nothing but a jump.
        if count and not code and not any(text[it.column - 1] != ord("}") for it in own):
            yield path, line, "shown as run"
        elif code and not count:
            yield path, line, "shown as not run" if count == 0 else "not shown"
        elif code and not is_first and (steady := steady_count(code)):
            figures["counts"] += 1
            if steady != count:
                yield path, line, "miscounted"


def describe(path, line, fault):
    """In the form of misleading.txt, which has no line numbers, since packages change."""
    text = " ".join(text_of(path)[line].decode(errors="replace").split())
    return f"{os.path.basename(path)}: {fault}: {text}"
