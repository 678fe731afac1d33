"""What llvm-cov says of a program, and where that is wrong."""

import collections

from .build import output_of


def read_report(source, ending, llvm):
    """Returns the count, and the list of branches' sides, by line number."""
    folder, profile = source.parent, f"{ending}.profdata"
    output_of(["llvm-profdata", "merge", "--num-threads=1", ending, "-o", profile], folder)
    export = ["llvm-cov", "export", "--format=lcov", "--num-threads=1", "--skip-functions"]
    if llvm >= 21:
        # That would also add up the different branches of one macro.
        export.append("--unify-instantiations=false")
    text = output_of([*export, f"--instr-profile={profile}", "program.exe", source], folder)
    counts, sides = {}, collections.defaultdict(list)
    for record in text.splitlines():
        kind, _, fields = record.partition(":")
        if kind in ("DA", "BRDA"):
            number, *_, count = fields.split(",")
            if kind == "DA":
                counts[int(number)] = int(count)
            else:
                sides[int(number)].append(0 if count == "-" else int(count))
    return counts, {n: list(zip(both[::2], both[1::2], strict=True)) for n, both in sides.items()}


def totals(branches):
    return [tuple(map(sum, zip(*branches, strict=True)))] if branches else []


def branches_agree(line, expected, got, seen):
    """The order of a line's branches is not defined where it uses macros."""

    def tally(branches):
        return collections.Counter(tuple(map(seen, sides)) for sides in branches)

    known = [sides for sides in expected if None not in sides]
    if not got:
        # Clang emits no function for a lambda in dead code.
        return not any(map(any, known))
    if line.in_template and len(got) > len(expected):
        # Each instantiation is listed apart.
        return known != expected or tally(totals(got)) == tally(totals(expected))
    return len(got) == len(expected) and tally(known) <= tally(got)


def compare(lines, values, report, has_hits):
    """Returns how much was checked and was wrong, and a message for each wrong thing."""
    seen = bool if has_hits else int
    counts, branches = report
    figures, messages = collections.Counter(), []

    def complain(what, number, expected, got):
        figures[f"wrong {what}"] += 1
        text = lines[number - 1].text.strip()
        messages.append(f"line {number}: expected {expected}, got {got}: {text}")

    for number, line in enumerate(lines, 1):
        parts = [count.value(values) for count in line.counts]
        if parts and None not in parts:
            figures["lines"] += 1
            if number not in counts or seen(counts[number]) != seen(max(parts)):
                complain("lines", number, max(parts), counts.get(number))
        if line.branches:
            expected = [(true.value(values), false.value(values)) for true, false in line.branches]
            figures["branches"] += sum(None not in sides for sides in expected)
            if not branches_agree(line, expected, branches.get(number), seen):
                complain("branches", number, expected, branches.get(number))
    return figures, messages
