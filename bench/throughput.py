"""Time, instructions, code size and lost counts of real code under each runtime."""

import re
import shutil
import statistics
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from harness import (
    HERE,
    Command,
    Setup,
    Variant,
    geometric_mean,
    instructions,
    measure,
    output,
    print_table,
)

FORMS = ("executable", "library")
THREADS = (1, 2)
# gcc's coverage is compared with gcc's own plain build.
GCC_PLAIN = Variant("gcc", (), (), by_gcc=True)
GCC = Variant("gcc atomic", ("--coverage", "-fprofile-update=atomic"), ("--coverage",), by_gcc=True)


@dataclass(frozen=True)
class Workload:
    name: str
    sources: tuple[str, ...]
    rounds: int  # About 40 ms uninstrumented: many short runs find a quiet moment.


WORKLOADS = (
    Workload("duktape", ("duktape.c", "engine.c"), 24),
    Workload("stb", ("stb.c",), 16),
    Workload("json", ("json.cpp",), 24),
)


@dataclass
class Build:
    workload: Workload
    variant: Variant
    folder: Path
    level: str
    compile_seconds: float = 0
    code_bytes: int = 0
    instructions: int = 0
    runs: dict[tuple[str, int], list[float]] = field(default_factory=dict)
    counted: dict[tuple[str, int], int | None] = field(default_factory=dict)

    def command(self, form: str, threads: int, share: int = 1) -> Command:
        """Does that share of the usual rounds."""
        rounds = max(1, self.workload.rounds // share // (8 if self.level == "-O0" else 1))
        if form == "executable":
            return [self.folder / "main", str(rounds), str(threads)]
        return [self.folder.parent / "host", str(rounds), str(threads), self.folder / "work.so"]

    def seconds(self, form: str, threads: int) -> float:
        """Noise only slows one thread. Two are fastest when they fail to overlap."""
        times = self.runs[form, threads]
        return min(times) if threads == 1 else statistics.median(times)

    def fresh_profile(self) -> Path:
        shutil.rmtree(self.folder / "profile", ignore_errors=True)
        return self.folder / "profile" / self.variant.pattern


def copy_sources(setup: Setup) -> Path:
    """Clang does not instrument what it finds in system headers."""
    sources = setup.work / "sources"
    for folder in (HERE / "workloads", Path("/usr/include/stb")):
        shutil.copytree(folder, sources, dirs_exist_ok=True)
    shutil.copytree("/usr/include/nlohmann", sources / "nlohmann", dirs_exist_ok=True)
    for header in Path("/usr/share/duktape").glob("*.h"):
        shutil.copy(header, sources)
    # With a seed from an address, no two runs would have the same counts.
    engine = Path("/usr/share/duktape/duktape.c").read_text()
    engine = re.sub(r"res->hash_seed = \(duk_uint32_t\) .*res;", "res->hash_seed = 1;", engine)
    (sources / "engine.c").write_text(engine)
    return sources


def make(setup: Setup, sources: Path, build: Build) -> None:
    build.folder.mkdir(exist_ok=True)
    variant = build.variant
    flags = [build.level, "-fPIC", "-fvisibility=hidden", "-w", f"-I{sources}", *variant.compile]
    objects = [build.folder / f"{name}.o" for name in build.workload.sources]
    for name, result in zip(build.workload.sources, objects, strict=True):
        command: Command = [setup.compiler(variant), *flags, "-c", sources / name, "-o", result]
        build.compile_seconds += measure(command).cpu_seconds
    # Valgrind 3.19 can crash on the symbols of what lld has linked.
    link: Command = [setup.compiler(variant, links=True), *objects, *variant.link, "-s"]
    measure([*link, setup.work / "host.o", "-pthread", "-o", build.folder / "main"])
    measure([*link, "-shared", "-o", build.folder / "work.so"])

    sizes = output([setup.llvm_bin / "llvm-size", "-A", *objects])
    build.code_bytes = sum(map(int, re.findall(r"^\.text\S* +(\d+)", sizes, re.MULTILINE)))
    build.instructions = instructions(build.command("library", 1, 4), build.fresh_profile())


def total_count(setup: Setup, folder: Path) -> int | None:
    """The sum of all counters, or None if llvm-profdata cannot read them."""
    command: Command = [setup.llvm_bin / "llvm-profdata", "merge", "--text", "-o", "-", folder]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        return None
    blocks = re.findall(r"# Counter Values:\n((?:\d+\n)+)", result.stdout)
    return sum(int(count) for block in blocks for count in block.split())


def time_all(setup: Setup, builds: Sequence[Build], repeats: int) -> None:
    """Takes the builds in turn, so that a slow spell of the machine hits all alike."""
    checksums: dict[str, str] = {}
    for repeat, form, threads in product(range(repeats), FORMS, THREADS):
        for build in builds:
            key = (form, threads)
            # Atomics make a run long, and it is far from any target.
            if repeat % 5 and build.variant.name.endswith("atomic"):
                continue
            run = measure(build.command(*key), build.fresh_profile())
            assert checksums.setdefault(build.workload.name + build.level, run.output) == run.output
            build.runs.setdefault(key, []).append(run.cpu_seconds)
            if not repeat and build.variant.compile and not build.variant.by_gcc:
                build.counted[key] = total_count(setup, build.folder / "profile")


def lost(builds: Sequence[Build]) -> str:
    """The largest share of counts that two threads lose, against twice those of one."""
    if builds[0].variant.by_gcc:
        return ""
    shares = []
    for build, form in product(builds, FORMS):
        one, two = build.counted[form, 1], build.counted[form, 2]
        if not one or not two:
            return "unreadable"
        shares.append(1 - two / (one if build.variant.has_bytes else 2 * one))
    worst = max(shares, key=abs)
    return f"{worst:.2%}" if worst else "none"


def report(title: str, rows: Sequence[Sequence[tuple[Build, Build]]]) -> None:
    """Each row has a build and its plain counterpart for some workloads."""
    table = [["", "exe, 1", "lib, 1", "exe, 2", "lib, 2", "instr.", "size", "compiling", "lost"]]
    for pairs in rows:
        ratios = [
            *(
                [a.seconds(form, threads) / b.seconds(form, threads) for a, b in pairs]
                for threads, form in product(THREADS, FORMS)
            ),
            [a.instructions / b.instructions for a, b in pairs],
            [a.code_bytes / b.code_bytes for a, b in pairs],
            [a.compile_seconds / b.compile_seconds for a, b in pairs],
        ]
        means = [f"{geometric_mean(column):.2f}" for column in ratios]
        table.append([pairs[0][0].variant.name, *means, lost([build for build, _ in pairs])])
    print_table(title, table)


def run(setup: Setup, modes: Sequence[str], counters: Sequence[str], repeats: int) -> None:
    sources = copy_sources(setup)
    clang = setup.llvm_bin / "clang"
    measure([clang, "-O2", "-c", HERE / "host.c", "-o", setup.work / "host.o"])
    measure([clang, setup.work / "host.o", "-pthread", "-o", setup.work / "host"])
    builds: dict[tuple[Workload, Variant, str], Build] = {}

    def build_of(workload: Workload, variant: Variant, level: str) -> Build:
        new = Build(workload, variant, setup.work / f"{workload.name}-{len(builds)}", level)
        return builds.setdefault((workload, variant, level), new)

    def row_of(variant: Variant, level: str) -> list[tuple[Build, Build]]:
        plain = GCC_PLAIN if variant.by_gcc else setup.uninstrumented()
        return [(build_of(it, variant, level), build_of(it, plain, level)) for it in WORKLOADS]

    tables = {}
    for mode in modes:
        variants = [v for v in setup.variants(mode, counters) if v.name != "stock continuous"]
        is_coverage = mode == "coverage"
        for level in ("-O2", "-O0") if is_coverage else ("-O2",):
            tables[f"{mode}, {level}"] = [row_of(v, level) for v in variants + [GCC] * is_coverage]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda build: make(setup, sources, build), builds.values()))
    time_all(setup, sorted(builds.values(), key=lambda build: build.workload.name), repeats)

    print("\nAgainst an uninstrumented build: CPU time of an executable and of a dlopen'ed library")
    print("with 1 and 2 threads; instructions; code size; compile time; and counts lost with 2.")
    for title, rows in tables.items():
        for i, workload in enumerate(WORKLOADS):
            report(f"{workload.name}, {title}", [row[i : i + 1] for row in rows])
        report(f"Geometric mean, {title}", rows)
