"""What recording each test by name costs, and how saved reports merge."""

import os
import time
from pathlib import Path

from harness import Command, Setup, bytes_on_disk, measure, print_table
from report import best, run_all

TESTS = 1000
FUNCTIONS_IN_SOURCE = 1000
BODY = "(int n) {\n  if (n > 1 && n < 9)\n    return n;\n  return -n;\n}\n"
# Each test calls a hundredth of the functions, at places that depend on its number.
MAIN = """#include <stdlib.h>
int main(int count, char **words) {
  srand(atoi(words[1]));
  for (int i = 0; i < SOURCES * EACH / 100; ++i)
    tables[rand() % SOURCES][rand() % EACH](i % 12);
}
"""
# The same for many tests in one process. It prints the seconds that it waits for everprof.
MANY = """#include <everprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
static double now(void) {
  struct timespec it;
  clock_gettime(CLOCK_MONOTONIC, &it);
  return it.tv_sec + it.tv_nsec / 1e9;
}
int main(int count, char **words) {
  double waited = 0, start = now();
  for (int test = 0; test < atoi(words[1]); ++test) {
    char name[32];
    sprintf(name, "test%d", test);
    everprof_begin_test(name);
    waited += now() - start;
    for (int i = 0; i < atoi(words[2]); ++i)
      tables[rand() % SOURCES][rand() % EACH](i % 12);
    start = now();
    everprof_end_test();
  }
  printf("%f\\n", waited + now() - start);
}
"""


def make_program(setup: Setup, folder: Path, functions: int) -> Path:
    """Returns a program whose library has that many functions."""
    folder.mkdir()
    sources = [folder / f"s{i}.c" for i in range(functions // FUNCTIONS_IN_SOURCE)]
    for source in sources:
        names = [f"{source.stem}_function_{i}" for i in range(FUNCTIONS_IN_SOURCE)]
        table = f"int (*const {source.stem}[])(int) = {{{', '.join(names)}}};\n"
        source.write_text("".join(f"int {name}{BODY}" for name in names) + table)
    stems = [source.stem for source in sources]
    tables = "".join(f"extern int (*const {stem}[])(int);\n" for stem in stems)
    tables += f"int (*const *const tables[])(int) = {{{', '.join(stems)}}};\n"
    (folder / "main.c").write_text(tables + MAIN)
    (folder / "many.c").write_text(tables + MANY)

    clang, library, program = setup.llvm_bin / "clang", folder / "library.so", folder / "program"
    flags = ["-fPIC", "-c", *setup.flags("--compile")]
    run_all([[clang, *flags, it, "-o", it.with_suffix(".o")] for it in sources])
    objects = [it.with_suffix(".o") for it in sources]
    measure([clang, "-shared", *objects, *setup.flags("--link"), "-o", library])
    sizes = [f"-DSOURCES={len(sources)}", f"-DEACH={FUNCTIONS_IN_SOURCE}"]
    measure([clang, *sizes, folder / "main.c", library, "-o", program])
    headers, many = f"-I{setup.everprof.parent}/../include", folder / "many"
    measure([clang, *sizes, headers, f"{many}.c", library, *setup.flags("--link"), "-o", many])
    return program


def time_commands(setup: Setup, profiles: Path) -> list[list[str]]:
    folder, rows = profiles.parent, []
    commands: dict[str, Command] = {
        "report --lcov": ["report", profiles, "--lcov", folder / "all.info"],
        "report --html": ["report", profiles, "--html", folder / "html"],
        "which": ["which", profiles, f"{folder}/s0.c:1"],
    }
    for name, command in commands.items():
        cost = best([setup.everprof, *command], 5 if name == "which" else 1)
        rows.append([name, f"{cost.cpu_seconds:.2f} s, {cost.peak_megabytes:.0f} MB"])
    return rows


def run_in_one_process(setup: Setup, folder: Path, functions: int, one: float) -> None:
    rows, tests = [["", "figure"]], 10 * TESTS
    for name, calls in (("few", 10), ("inside", functions // 100)):
        command: Command = [setup.everprof, "run", "--no-config", "--dir", folder / name, "--"]
        waited = float(
            measure([*command, folder / "many", str(tests), str(calls)]).output.split()[0]
        )
        size = bytes_on_disk(folder / name) / 1e6
        rows.append(
            [f"beginning and ending one of {calls:,} calls", f"{waited / tests * 1000:.2f} ms"]
        )
        rows.append(["all of those", f"{size:.0f} MB, or {size / one:.1f} profiles"])
    rows += time_commands(setup, folder / "inside")
    print_table(f"{tests:,} tests in one process, of {functions:,} functions", rows)


def run_tests(setup: Setup) -> None:
    folder, functions = setup.work / "tests", 200_000
    program = make_program(setup, folder, functions)
    measure([program, "0"], folder / "one/%m.profraw")
    record: Command = [setup.everprof, "run", "--no-config", "--dir", folder / "all"]
    start = time.monotonic()
    run_all([[*record, "--test", f"test{i}", "--", program, str(i)] for i in range(TESTS)])
    each = (time.monotonic() - start) * (os.cpu_count() or 1) / TESTS
    one, together = (bytes_on_disk(folder / name) / 1e6 for name in ("one", "all"))

    rows = [
        ["", "figure"],
        ["one profile", f"{one:.1f} MB"],
        [f"{TESTS:,} tests", f"{together:.1f} MB, or {together / one:.1f} profiles"],
        ["running and folding one", f"{each:.2f} s"],
    ]
    rows += time_commands(setup, folder / "all")
    print_table(f"Tests that each run 1% of {functions:,} functions", rows)
    run_in_one_process(setup, folder, functions, one)


def run_shards(setup: Setup, repeats: int) -> None:
    folder, functions = setup.work / "shards", 5000
    program = make_program(setup, folder, functions)
    shards = [folder / f"{i}.db" for i in range(2 * TESTS)]
    record: Command = [setup.everprof, "run", "--no-config", "--root", folder]
    run_all(
        [
            [*record, "--dir", it.with_suffix(""), "--test", it.stem, "--save", it]
            + ["--", program, it.stem]
            for it in shards
        ]
    )
    rows = [["shards", "CPU time", "for each", "memory"]]
    merge: Command = [setup.everprof, "report", "--root", folder, "--save", folder / "union"]
    for count in (TESTS // 4, TESTS // 2, TESTS, 2 * TESTS):
        cost = best([*merge, *shards[:count]], repeats)
        seconds, each = cost.cpu_seconds, cost.cpu_seconds / count * 1000
        rows.append([f"{count:,}", f"{seconds:.1f} s", f"{each:.1f} ms"])
        rows[-1].append(f"{cost.peak_megabytes:.0f} MB")
    size = shards[0].stat().st_size / 1e6
    print_table(f"Saving the union of shards of {functions:,} functions and {size:.1f} MB", rows)
