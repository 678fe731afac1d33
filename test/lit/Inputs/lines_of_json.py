"""Prints, as lcov has them, the lines that llvm-cov's rules make of an export's segments."""

import json
import sys
from collections import defaultdict, namedtuple

Segment = namedtuple("Segment", "line column count is_code is_entry is_gap")

with open(sys.argv[1]) as export:
    files = json.load(export)["data"][0]["files"]
for file in files:
    by_line, above = defaultdict(list), Segment(0, 0, 0, False, False, False)
    for fields in file["segments"]:
        by_line[fields[0]].append(Segment(*fields))
    for line in range(1, max(by_line) + 1):
        own = by_line[line]
        counts = [it.count for it in own if it.is_entry and it.is_code]
        is_skipped = own and own[0].is_entry and not own[0].is_code
        if counts or (above.is_code and not is_skipped):
            print(f"DA:{line},{max([above.count, *counts])}")
        above = own[-1] if own else above
