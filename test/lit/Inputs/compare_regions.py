"""Compares the regions and branches in two of llvm-cov's exports; see same-regions."""

import json
import os
import sys
from collections import Counter

CODE, EXPANSION = 0, 1


def read(path):
    """A branch may have moved to the line of its condition, so it has no position."""
    regions, branches = Counter(), Counter()
    with open(path) as file:
        for function in json.load(file)["data"][0]["functions"]:
            name = function["name"]
            # Clang's count is wrong for a macro that starts with another.
            uses = {(*it[:2], it[5]) for it in function["regions"] if it[7] == EXPANSION and it[5]}
            for line, column, _, _, count, file, _, kind in function["regions"]:
                regions[name, line, column, count] += (
                    kind == CODE and (line, column, file) not in uses
                )
            branches.update(
                (name, true, false) for _, _, _, _, true, false, *_ in function["branches"]
            )
    return +regions, branches


def main():
    (their_regions, their_branches), (regions, branches) = read(sys.argv[1]), read(sys.argv[2])
    if int(os.environ["LLVM_MAJOR"]) < 20:
        # We give a switch without a default the sides that later LLVMs do.
        for name, true, false in (branches - their_branches).elements():
            branches.subtract([(name, true, false)])
            branches.update([(name, false, true)])
    faults = [*(regions - their_regions), *(branches - their_branches)]
    # Only a constant condition, or one in dead code, may be left out.
    faults += [it for it in their_branches - branches if it[1] and it[2]]
    left_out = their_regions - regions
    print(f"{regions.total()} regions, {left_out.total()} left out, {branches.total()} branches")
    if faults:
        sys.exit("\n".join(map(str, faults[:100])))


main()
