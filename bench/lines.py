"""Measured lines against stock's, on real code in runs where every call returns."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, Command, Setup, Variant, measure, output, print_table
from throughput import WORKLOADS, copy_sources

# At exit, stock would miss the destructors of static objects.
COMPARED = ("stock continuous", "bias")
GOOGLETEST = Path("/usr/src/googletest/googletest")


@dataclass(frozen=True)
class Program:
    name: str
    sources: tuple[Path, ...]
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Report:
    lines: dict[tuple[str, int], int]
    # Those of each function by itself, in the order of its mapping.
    regions: dict[tuple[str, int], int]
    branches: dict[tuple[str, int], tuple[int, int]]


def programs(sources: Path) -> list[Program]:
    tests = sources / "googletest"
    shutil.copytree(GOOGLETEST, tests, dirs_exist_ok=True)
    samples = [*tests.glob("samples/sample[1-8].cc"), *tests.glob("samples/sample[1-8]_*.cc")]
    library = [tests / "src/gtest-all.cc", tests / "src/gtest_main.cc"]
    return [
        *(
            Program(each.name, (HERE / "host.c", *(sources / s for s in each.sources)), ("2", "1"))
            for each in WORKLOADS
        ),
        Program("googletest", (*library, *samples), ("--gtest_print_time=0",)),
    ]


def read_report(setup: Setup, binary: Path, profile: Path) -> Report:
    export: Command = [setup.llvm_bin / "llvm-cov", "export", binary, f"-instr-profile={profile}"]
    report = Report({}, {}, {})
    source = ""
    for row in output([*export, "-format=lcov"]).splitlines():
        if row.startswith("SF:"):
            source = row[3:]
        elif row.startswith("DA:"):
            number, count = row[3:].split(",")
            report.lines[source, int(number)] = int(count)
    for function in json.loads(output([*export, "-skip-expansions"]))["data"][0]["functions"]:
        code = [region for region in function["regions"] if region[7] == 0]
        report.regions.update(((function["name"], i), r[4]) for i, r in enumerate(code))
        for i, branch in enumerate(function["branches"]):
            report.branches[function["name"], i] = (branch[4], branch[5])
    return report


def build_and_run(setup: Setup, sources: Path, program: Program, variant: Variant) -> Path:
    # googletest goes through its own path, so both have one length.
    folder = setup.work / f"lines-{program.name}-{variant.name[:4]}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    includes = [f"-I{sources / name}" for name in ("", "googletest", "googletest/include")]
    objects = [folder / f"{source.name}.o" for source in program.sources]
    for source, result in zip(program.sources, objects, strict=True):
        flags = ["-O0", "-w", *includes, *variant.compile]
        measure([setup.llvm_bin / "clang", *flags, "-c", source, "-o", result])
    binary = folder / "main"
    measure([setup.llvm_bin / "clang++", *objects, *variant.link, "-pthread", "-o", binary])
    measure([binary, *program.arguments], folder / "profile" / variant.pattern)
    merge: Command = [setup.llvm_bin / "llvm-profdata", "merge", folder / "profile"]
    subprocess.run([*merge, "-o", folder / "run.profdata"], check=True)
    return binary


def list_differences(path: Path, stock: Report, ours: Report) -> None:
    texts: dict[str, list[str]] = {}
    with path.open("w") as file:
        for source, number in sorted(stock.lines.keys() | ours.lines.keys()):
            counts = stock.lines.get((source, number)), ours.lines.get((source, number))
            if counts[0] != counts[1]:
                if source not in texts:
                    texts[source] = Path(source).read_text().splitlines()
                print(f"{source}:{number}", *counts, texts[source][number - 1], file=file)


def compare(setup: Setup, sources: Path, program: Program) -> list[str]:
    variants = [v for v in setup.variants("coverage", ["bias"]) if v.name in COMPARED]
    binaries = [build_and_run(setup, sources, program, variant) for variant in variants]
    stock, ours = (read_report(setup, b, b.with_name("run.profdata")) for b in binaries)
    list_differences(setup.work / f"{program.name}.differences", stock, ours)
    row = [program.name]
    for kind in ("lines", "regions", "branches"):
        theirs, mine = getattr(stock, kind), getattr(ours, kind)
        differ = sum(theirs.get(key) != mine.get(key) for key in theirs.keys() | mine.keys())
        row.append(f"{differ} of {len(theirs)}")
    verdict = json.loads(output([setup.everprof, "doctor", "--format", "json", binaries[1]]))
    functions = verdict["modules"][0]["lines"]
    return [*row, f"{functions['derived']} of {functions['derived'] + functions['measured']}"]


def run(setup: Setup) -> None:
    sources = copy_sources(setup)
    with ThreadPoolExecutor(2) as pool:
        rows = list(pool.map(lambda program: compare(setup, sources, program), programs(sources)))
    heading = ["", "lines", "regions", "branches", "functions not wholly measured"]
    print_table("Counts that differ from stock's", [heading, *rows])
    print(f"\nThe lines are listed in {setup.work}/*.differences, with stock's count and ours.")
