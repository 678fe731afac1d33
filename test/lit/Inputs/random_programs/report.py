"""What our report and llvm-cov say of a program, and where that is wrong."""

import collections
import dataclasses

from .build import output_of

# By line number: its count in our report and in llvm-cov's, and its branches' sides.
Report = collections.namedtuple("Report", "ours theirs branches")


@dataclasses.dataclass(frozen=True)
class Leeway:
    """Where a report may rightly say less than the tallies."""

    is_measured: bool
    has_hits: bool

    has_jumps: bool  # A line after a call that has become a jump is not code.
    returns_twice: bool  # llvm-cov then shows the count of a region after the call, if greater.
    guesses_arguments: bool  # Before LLVM 22, lines in a macro's argument have no position.
    every_call_returns: bool


def read_report(source, ending, llvm, is_measured):
    folder, profile = source.parent, f"{ending}.profdata"
    output_of(["llvm-profdata", "merge", "--num-threads=1", ending, "-o", profile], folder)
    export = ["llvm-cov", "export", "--format=lcov", "--num-threads=1", "--skip-functions"]
    if llvm >= 21:
        # That would also add up the different branches of one macro.
        export.append("--unify-instantiations=false")
    text = output_of([*export, f"--instr-profile={profile}", "program.exe", source], folder)
    options = ["--sources", source, "--search-path", "program.exe", "--lcov", "ours.info"]
    ours = output_of(["everprof", "report", ending, *options], folder)
    assert not is_measured or "derived" not in ours, ours
    return Report(read_lcov((folder / "ours.info").read_text())[0], *read_lcov(text))


def read_lcov(text):
    counts, sides = {}, collections.defaultdict(list)
    for record in text.splitlines():
        kind, _, fields = record.partition(":")
        if kind in ("DA", "BRDA"):
            number, *_, count = fields.split(",")
            if kind == "DA":
                counts[int(number)] = int(count)
            else:
                sides[int(number)].append(0 if count == "-" else int(count))
    return counts, {n: list(zip(both[::2], both[1::2], strict=False)) for n, both in sides.items()}


def totals(branches):
    return [tuple(map(sum, zip(*branches, strict=True)))] if branches else []


def branches_agree(line, expected, got, seen):
    """The order of a line's branches is not defined where it uses macros."""

    def tally(branches):
        return collections.Counter(tuple(map(seen, sides)) for sides in branches)

    # Dead code has no branches.
    known = [sides for sides in expected if None not in sides and any(sides)]
    if line.in_template and len(got) > len(expected):
        # Each instantiation is listed apart.
        return any(None in it for it in expected) or tally(totals(got)) == tally(totals(expected))
    may_have_run = [sides for sides in expected if sides != (0, 0)]
    return (
        len(got) <= len(expected)
        and sum(map(any, got)) <= len(may_have_run)
        and tally(known) <= tally(got)
    )


def line_agrees(line, expected, got, leeway):
    if line.count is None:
        # A lambda that is never called has its lines by their semicolons.
        return got is None or (got == 0 and ";" in line.text)
    is_guessed = line.macro_line and leeway.guesses_arguments
    if got is None:
        # Clang emits nothing for dead code.
        return expected == 0 or leeway.has_jumps or is_guessed or line.may_be_merged
    if is_guessed and not leeway.every_call_returns:
        return True
    if leeway.has_hits or not line.is_exact or is_guessed:
        return bool(got) == bool(expected) and (leeway.has_hits or is_guessed or got >= expected)
    return got == expected


def reports_agree(ours, theirs, leeway):
    if None in (ours, theirs) or ours == theirs:
        return ours == theirs
    return bool(ours) == bool(theirs) and (
        leeway.has_hits or (leeway.returns_twice and theirs > ours)
    )


def pool_branches(lines, branches):
    """Returns the lines' expected and reported branches, with an argument's at its macro."""
    pools = collections.defaultdict(lambda: ([], []))
    for number, line in enumerate(lines, 1):
        expected, got = pools[line.macro_line or line]
        expected += line.branches
        got += branches.get(number, [])
    return pools


def compare(program, values, report, leeway):
    """Returns how much was checked and was wrong, and a message for each wrong thing."""
    figures, messages = collections.Counter(), []
    lines, definitions = program.all_lines(), len(program.macros)
    pools = pool_branches(lines, report.branches)

    def complain(what, number, expected, got):
        figures[f"wrong {what}"] += 1
        text = lines[number - 1].text.strip()
        messages.append(f"line {number}: expected {expected}, got {got}: {text}")

    for number, line in enumerate(lines, 1):
        ours, theirs = report.ours.get(number), report.theirs.get(number)
        expected = line.count.value(values) if line.count else None
        if line.is_checked and (expected is not None or not line.count):
            figures["lines"] += 1
            if not line_agrees(line, expected, ours, leeway):
                complain("lines", number, expected, ours)
        if leeway.is_measured and not reports_agree(ours, theirs, leeway):
            complain("lines", number, f"{ours} from llvm-cov too", theirs)
        # llvm-cov may list the branches of a macro at its definition too.
        sides, got = pools.get(line, ([], [])) if number > definitions else ([], [])
        expected = [(true.value(values), false.value(values)) for true, false in sides]
        figures["branches"] += sum(None not in it for it in expected)
        if not branches_agree(line, expected, got, bool if leeway.has_hits else int):
            complain("branches", number, expected, got)
    return figures, messages
