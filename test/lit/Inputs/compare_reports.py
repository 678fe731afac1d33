"""Compares ours.{json,info} with llvm-cov's theirs.{json,info}; see like-llvm-cov."""

import functools
import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

EXPANSION, SKIPPED = 1, 2
BELOW_ZERO = 2**63 - 1
faults = []
compared = Counter()


def expect(what, ours, theirs):
    if ours != theirs:
        faults.append(f"{what}: ours is {ours}, and llvm-cov's {theirs}")


def read_lcov(path):
    """For each source, the fields of its rows by their keys."""
    sources = {}
    with open(path, errors="replace") as file:
        for row in file:
            key, _, value = row.rstrip("\n").partition(":")
            if key == "SF":
                source = sources[value] = defaultdict(list)
            source[key].append(value.split(","))
    return sources


def read_json(path):
    with open(path) as file:
        return json.load(file)["data"][0]


def without_negatives(rows):
    return [[0 if field == BELOW_ZERO else field for field in row] for row in rows]


def decision_outline(decision):
    """The order of conditions differs if some are in macros."""
    numbers = [field for field in decision if not isinstance(field, list)]
    covered, *vectors = (field for field in decision if isinstance(field, list))
    outlines = [(v["result"], sorted(map(str, v["conditions"]))) for v in sum(vectors, [])]
    return numbers, sorted(covered), sorted(outlines)


def drop_foreign_branches(ours, theirs):
    """Those in a system header's macro have no text. We keep only the ones that are the user's."""
    mine = {(f["name"], f["filenames"][0]): f for f in ours}
    for function in theirs:
        own = mine.get((function["name"], function["filenames"][0]), function)
        for key in {"branches", "mcdc_records"} & function.keys():
            places = [it[:4] for it in own[key]]
            kept = [it for it in function[key] if it[:2] != it[2:4] or it[:4] in places]
            if kept != function[key]:
                function.update({key: kept, "has_foreign": True})


def compare_functions(ours, theirs):
    mine = {(f["name"], f["filenames"][0]): f for f in ours}
    expect("the number of functions", len(ours), len(theirs))
    for function in theirs:
        name = function["name"]
        own = mine.get((name, function["filenames"][0]))
        if not own:
            faults.append(f"{name} is missing")
            continue
        for key in ("count", "filenames"):
            expect(f"{key} of {name}", own[key], function[key])
        for key in ("regions", "branches"):
            expect(f"{key} of {name}", own[key], without_negatives(function[key]))
            compared[key] += len(own[key])
        decisions = [f.get("mcdc_records", []) for f in (own, function)]
        expect(f"decisions of {name}", *(sorted(map(decision_outline, d)) for d in decisions))
        compared["decisions"] += len(decisions[0])
        compared["functions"] += 1


def find_departures(functions):
    """The lines on which llvm-cov is known to be wrong, by source."""
    lines, shapes, skipped, in_macros = (defaultdict(set) for _ in range(4))
    for function in functions:
        by_file = defaultdict(list)
        for region in function["regions"]:
            by_file[region[5]].append(region)
        for file, regions in by_file.items():
            source = function["filenames"][file]
            places = [(*region[:4], region[7]) for region in regions]
            repeated = [place for place, count in Counter(places).items() if count > 1]
            negative = [region for region in regions if region[4] == BELOW_ZERO]
            for place in repeated + negative:
                lines[source].update(range(place[0], place[2] + 1))
            shapes[source, *places[0][:2]].add(tuple(places))
            for region in regions:
                if file or region[7] == SKIPPED:
                    (in_macros if file else skipped)[source].update(range(region[0], region[2] + 1))
    # A comment in a macro that is defined inside a function.
    for source in skipped:
        lines[source] |= skipped[source] & in_macros[source]
    for (source, first_line, _), variants in shapes.items():
        if len(variants) > 1:
            last_line = max(place[2] for variant in variants for place in variant)
            lines[source].update(range(first_line, last_line + 1))
    return lines


def compare_lines(source, ours, theirs, departures):
    mine, their = ({int(n): int(c) for n, c in rows["DA"]} for rows in (ours, theirs))
    for line in sorted(mine.keys() | their.keys()):
        compared["lines"] += 1
        if line not in departures:
            expect(f"{source}:{line}", mine.get(line), their.get(line))
        elif mine.get(line) != their.get(line):
            compared["departures"] += 1
            print(f"{source}:{line}: {mine.get(line)}, and not {their.get(line)}", file=sys.stderr)


@functools.cache
def lines_of_switches(source):
    lines = enumerate(Path(source).read_bytes().splitlines(), 1)
    return {n for n, text in lines if re.search(rb"(?i)(\b|_)(switch|case|default)\b", text)}


def place_of_branch(source, line):
    """In our lcov, a case is at its switch. So those of a source are compared in sum."""
    return source, "switches" if line in lines_of_switches(source) else line


def compare_branch_lines(ours, functions):
    """A branch in a macro is on the line that uses the macro."""
    theirs = Counter()
    for function in functions:
        uses = {r[6]: r for r in function["regions"] if r[7] == EXPANSION}
        for branch in without_negatives(function["branches"]):
            line, file = branch[0], branch[6]
            while file:
                use = uses.get(file, function["regions"][0])
                line, file = use[0], use[5]
            theirs[place_of_branch(function["filenames"][0], line)] += branch[4] + branch[5]
    mine = Counter()
    for source, rows in ours.items():
        for line, _, _, count in rows["BRDA"]:
            mine[place_of_branch(source, int(line))] += 0 if count == "-" else int(count)
    for place in mine.keys() | theirs.keys():
        expect(f"the branches at {place}", mine[place], theirs[place])


def functions_in(rows):
    """For genhtml's sake, some of ours have a suffix, or an end and no count."""
    counts = {name: count for count, name in rows["FNDA"]}
    return sorted(
        (line, name.removesuffix(".{lambda()}"), counts.get(name, "0"))
        for line, *_, name in rows["FN"]
    )


def check_agreement(source, rows, summary):
    """Our totals are those of our rows, in both formats."""
    for key, prefix, listed in (("lines", "L", "DA"), ("branches", "BR", "BRDA")):
        hit = sum(row[-1] not in ("0", "-") for row in rows[listed])
        totals = [int(rows[prefix + letter][0][0]) for letter in "FH"]
        expect(f"{prefix}F and {prefix}H of {source}", totals, [len(rows[listed]), hit])
        expect(f"{key} of {source}", [summary[key]["count"], summary[key]["covered"]], totals)


def comparable_totals(functions, summary):
    """Which totals of a source must agree, given the functions that are in it."""
    keys = {"functions", "instantiations"}
    # llvm-cov takes the best instantiation, where we unite them.
    if summary["functions"]["count"] == summary["instantiations"]["count"]:
        keys |= {"regions", "branches", "mcdc"} & summary.keys()
    for function in functions:
        regions = function["regions"]
        if "has_foreign" in function:
            keys -= {"branches", "mcdc"}
        # It leaves out the branches of a macro whose use clang has lost,
        if sum(r[7] == EXPANSION for r in regions) + 1 < len(function["filenames"]):
            keys.discard("branches")
        # and all decisions in macros.
        for decision in function.get("mcdc_records", []):
            if any(r[5] and r[:2] <= decision[:2] and decision[2:4] <= r[2:4] for r in regions):
                keys.discard("mcdc")
    return keys


def compare_totals(source, ours, theirs, functions):
    for key in comparable_totals([f for f in functions if f["filenames"][0] == source], theirs):
        for field in ("count", "covered"):
            expect(f"{field} of {key} in {source}", ours[key][field], theirs[key][field])


def main():
    ours, theirs = read_json("ours.json"), read_json("theirs.json")
    our_rows, their_rows = read_lcov("ours.info"), read_lcov("theirs.info")
    drop_foreign_branches(ours["functions"], theirs["functions"])
    compare_functions(ours["functions"], theirs["functions"])
    compare_branch_lines(our_rows, theirs["functions"])
    departures = find_departures(theirs["functions"])
    their_files = {f["filename"]: f for f in theirs["files"] if their_rows[f["filename"]]["DA"]}
    expect("the sources", sorted(our_rows), sorted(their_files))
    for file in ours["files"]:
        source = file["filename"]
        rows = our_rows[source]
        compare_lines(source, rows, their_rows[source], departures[source])
        expect(f"the functions of {source}", functions_in(rows), functions_in(their_rows[source]))
        compare_totals(source, file["summary"], their_files[source]["summary"], theirs["functions"])
        check_agreement(source, rows, file["summary"])
    print(", ".join(f"{count} {what}" for what, count in sorted(compared.items())))
    if faults:
        sys.exit("\n".join(fault[:500] for fault in faults[:100]) + f"\n{len(faults)} faults")


main()
