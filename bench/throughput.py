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
    code_bytes: int = 0
    instructions: dict[str, int] = field(default_factory=dict)
    runs: dict[tuple[str, int], list[float]] = field(default_factory=dict)
    counted: dict[tuple[str, int], int | None] = field(default_factory=dict)

    def command(self, form: str, threads: int, rounds: int) -> Command:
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


def compile_command(setup: Setup, variant: Variant, source: Path, result: Path) -> Command:
    flags = ["-O2", "-fPIC", "-fvisibility=hidden", "-w", f"-I{source.parent}", *variant.compile]
    return [setup.llvm_bin / "clang", *flags, "-c", source, "-o", result]


def make(setup: Setup, sources: Path, build: Build) -> None:
    build.folder.mkdir(exist_ok=True)
    objects = [build.folder / f"{name}.o" for name in build.workload.sources]
    for name, result in zip(build.workload.sources, objects, strict=True):
        measure(compile_command(setup, build.variant, sources / name, result))
    # Valgrind 3.19 can crash on the symbols of what lld has linked.
    link: Command = [setup.llvm_bin / "clang++", *objects, *build.variant.link, "-s"]
    measure([*link, setup.work / "host.o", "-pthread", "-o", build.folder / "main"])
    measure([*link, "-shared", "-o", build.folder / "work.so"])

    sizes = output([setup.llvm_bin / "llvm-size", "-A", *objects])
    build.code_bytes = sum(map(int, re.findall(r"^\.text\S* +(\d+)", sizes, re.MULTILINE)))
    for form in FORMS:
        command = build.command(form, 1, build.workload.rounds // 4)
        build.instructions[form] = instructions(command, build.fresh_profile())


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
            if repeat % 5 and build.variant.name == "stock atomic":
                continue
            run = measure(build.command(*key, build.workload.rounds), build.fresh_profile())
            assert checksums.setdefault(build.workload.name, run.output) == run.output
            build.runs.setdefault(key, []).append(run.cpu_seconds)
            if not repeat and build.variant.compile:
                build.counted[key] = total_count(setup, build.folder / "profile")


def lost(builds: Sequence[Build]) -> str:
    """The largest share of counts that two threads lose, against twice those of one."""
    shares = []
    for build, form in product(builds, FORMS):
        one, two = build.counted[form, 1], build.counted[form, 2]
        if not one or not two:
            return "unreadable"
        shares.append(1 - two / (one if build.variant.has_bytes else 2 * one))
    worst = max(shares, key=abs)
    return f"{worst:.2%}" if worst else "none"


def report(title: str, plain: Sequence[Build], variants: Sequence[Sequence[Build]]) -> None:
    rows = [
        ["", "exe, 1", "lib, 1", "exe, 2", "lib, 2", "instr. exe", "instr. lib", "size", "lost"]
    ]
    for builds in variants:
        pairs = list(zip(builds, plain, strict=True))
        ratios = [
            *(
                [a.seconds(form, threads) / b.seconds(form, threads) for a, b in pairs]
                for threads, form in product(THREADS, FORMS)
            ),
            *([a.instructions[form] / b.instructions[form] for a, b in pairs] for form in FORMS),
            [a.code_bytes / b.code_bytes for a, b in pairs],
        ]
        means = [f"{geometric_mean(column):.2f}" for column in ratios]
        rows.append([builds[0].variant.name, *means, lost(builds)])
    print_table(title, rows)


def run(setup: Setup, modes: Sequence[str], counters: Sequence[str], repeats: int) -> None:
    sources = copy_sources(setup)
    clang = setup.llvm_bin / "clang"
    measure([clang, "-O2", "-c", HERE / "host.c", "-o", setup.work / "host.o"])
    measure([clang, setup.work / "host.o", "-pthread", "-o", setup.work / "host"])

    def builds_of(mode: str, variant: Variant) -> list[Build]:
        name = f"{mode}-{variant.name}".replace(" ", "-")
        return [Build(each, variant, setup.work / f"{each.name}-{name}") for each in WORKLOADS]

    plain = builds_of("none", setup.uninstrumented())
    groups = {mode: [builds_of(mode, v) for v in setup.variants(mode, counters)] for mode in modes}
    everything = plain + [build for mode in modes for row in groups[mode] for build in row]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda build: make(setup, sources, build), everything))
    time_all(setup, sorted(everything, key=lambda build: build.workload.name), repeats)

    print("\nAgainst an uninstrumented build: CPU time of an executable and of a dlopen'ed library")
    print("with 1 and 2 threads; instructions with 1; code size; and counts lost with 2.")
    for mode, rows in groups.items():
        for i, workload in enumerate(WORKLOADS):
            report(f"{workload.name}, {mode}", plain[i : i + 1], [row[i : i + 1] for row in rows])
        report(f"Geometric mean, {mode}", plain, rows)


def run_compile_time(
    setup: Setup, modes: Sequence[str], counters: Sequence[str], repeats: int
) -> None:
    sources = copy_sources(setup)
    names = [workload.sources[-1] for workload in WORKLOADS]
    rows = [["", *names, "geometric mean"]]
    for mode in modes:
        variants = [
            v
            for v in setup.variants(mode, counters)
            if v.name == "stock continuous" or not v.name.startswith("stock")
        ]

        def best_times(name: str, variants: Sequence[Variant] = variants) -> list[float]:
            commands = [
                compile_command(setup, v, sources / name, setup.work / f"{name}.o")
                for v in variants
            ]
            rounds = [[measure(c).cpu_seconds for c in commands] for _ in range(repeats)]
            return [min(times) for times in zip(*rounds, strict=True)]

        with ThreadPoolExecutor(2) as pool:
            times = list(pool.map(best_times, names))
        for i, variant in enumerate(variants[1:], 1):
            ratios = [row[i] / row[0] for row in times]
            cells = [f"{ratio:.2f}" for ratio in (*ratios, geometric_mean(ratios))]
            rows.append([f"{variant.name}, {mode}", *cells])
    print_table("Compile time at -O2, against stock continuous", rows)
