"""`everprof report` against LLVM's two tools, and how it scales."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import Command, Run, Setup, measure, print_table

GOOGLE = Path("/usr/src/googletest")
LARGE_SOURCES = [
    "googletest/src/gtest-all.cc",
    "googlemock/src/gmock-all.cc",
    "googlemock/src/gmock_main.cc",
    "googlemock/test/gmock-matchers-comparisons_test.cc",
    "googlemock/test/gmock-matchers-containers_test.cc",
]
MODULE_COUNTS = (100, 500, 2000)
FUNCTIONS_IN_MODULE = 100


@dataclass(frozen=True)
class Subject:
    name: str
    binaries: list[Path]
    profiles: Path


def run_all(commands: list[Command]) -> None:
    with ThreadPoolExecutor() as pool:
        list(pool.map(measure, commands))


def make_large_module(setup: Setup) -> Subject:
    folder = setup.work / "large"
    folder.mkdir()
    clang = setup.llvm_bin / "clang++"
    flags = ["-w", *setup.flags("--compile")]
    flags += [f"-I{GOOGLE}/google{a}/{b}" for a in ("test", "mock") for b in ("", "include")]
    objects = {folder / f"{Path(name).stem}.o": GOOGLE / name for name in LARGE_SOURCES}
    run_all([[clang, *flags, "-c", source, "-o", result] for result, source in objects.items()])
    measure([clang, *objects, *setup.flags("--link"), "-o", folder / "tests"])
    measure([folder / "tests", "--gtest_filter=-*Death*"], folder / "profiles/%m.profraw")
    return Subject("googlemock and its matchers' tests", [folder / "tests"], folder / "profiles")


def make_modules(setup: Setup) -> list[Subject]:
    """Each is a program with a source of its own, and a header that all share."""
    folder = setup.work / "modules"
    folder.mkdir()
    body = "(int n) {\n  if (n > 1 && n < 9)\n    return n;\n  return shared(n);\n}\n"
    (folder / "shared.h").write_text("static inline int shared(int n) {\n  return !n;\n}\n")
    programs = [folder / f"m{i}" for i in range(max(MODULE_COUNTS))]
    for program in programs:
        names = [f"{program.name}_{i}" for i in range(FUNCTIONS_IN_MODULE)]
        text = '#include "shared.h"\n' + "".join(f"int {name}{body}" for name in names)
        text += "int main(void) {\n" + "".join(f"  {name}(1);\n" for name in names[::2]) + "}\n"
        program.with_suffix(".c").write_text(text)
    flags = setup.flags("--compile") + setup.flags("--link")
    clang = setup.llvm_bin / "clang"
    run_all([[clang, it.with_suffix(".c"), *flags, "-o", it] for it in programs])
    subjects = [Subject(f"{n:,} modules", programs[:n], folder / f"{n}") for n in MODULE_COUNTS]
    for subject in subjects:
        for program in subject.binaries:
            measure([program], subject.profiles / "%m.profraw")
    return subjects


def best(command: Command, repeats: int) -> Run:
    return min((measure(command) for _ in range(repeats)), key=lambda run: run.seconds)


def ours(setup: Setup, profiles: Path, repeats: int) -> Run:
    return best([setup.everprof, "report", profiles, "--lcov", setup.work / "ours.info"], repeats)


def compare(setup: Setup, subject: Subject, repeats: int) -> list[str]:
    merged = setup.work / "merged.profdata"
    merge = best(
        [setup.llvm_bin / "llvm-profdata", "merge", subject.profiles, "-o", merged], repeats
    )
    export: Command = [setup.llvm_bin / "llvm-cov", "export", "-format=lcov"]
    objects = [f"-object={binary}" for binary in subject.binaries]
    cov = best([*export, f"-instr-profile={merged}", *objects], repeats)
    own, stock_seconds = ours(setup, subject.profiles, repeats), merge.seconds + cov.seconds
    html = best(
        [setup.everprof, "report", subject.profiles, "--html", setup.work / "html"], repeats
    )
    return [
        subject.name,
        f"{stock_seconds:.2f} s, {max(merge.peak_megabytes, cov.peak_megabytes):.0f} MB",
        f"{own.seconds:.2f} s, {own.peak_megabytes:.0f} MB",
        f"{stock_seconds / own.seconds:.1f}",
        f"{html.seconds:.2f} s",
    ]


def grow_profiles(setup: Setup, subject: Subject) -> list[list[str]]:
    """The same profile many times over, in one file and in many."""
    (original,) = subject.profiles.iterdir()
    contents, folder, rows = original.read_bytes(), setup.work / "copies", []
    for files, gigabytes in ((1, 0.1), (1, 2), (200, 2)):
        folder.mkdir()
        for i in range(files):
            with (folder / f"{i}.profraw").open("wb") as file:
                for _ in range(max(1, round(gigabytes * 1e9 / files / len(contents)))):
                    file.write(contents)
        size = sum(path.stat().st_size for path in folder.iterdir())
        run = ours(setup, folder, 1)
        rows.append([f"{size / 1e9:.1f} GB in {files}", f"{run.seconds:.2f} s"])
        rows[-1].append(f"{run.peak_megabytes:.0f} MB")
        shutil.rmtree(folder)
    return rows


def run(setup: Setup, repeats: int) -> None:
    large = make_large_module(setup)
    growth = grow_profiles(setup, large)
    rows = [compare(setup, subject, repeats) for subject in (large, *make_modules(setup))]
    heading = ["", "llvm-profdata and llvm-cov", "everprof", "times as fast", "everprof --html"]
    print_table("An lcov file: elapsed time and peak memory", [heading, *rows])
    print_table("More profiles of the large module", [["files", "elapsed time", "memory"], *growth])
