"""
RUN: cp -r $INPUTS/per_test/frameworks/. . && echo build > .gitignore
RUN: git init -q && git add . && git commit -qm one
RUN: cmake -G Ninja -B build -DCMAKE_TOOLCHAIN_FILE=%toolchain -DEVERPROF_PER_TEST=ON
RUN: ninja -C build
RUN: git branch origin/main && %python %s %root/docs/tests.md

With no edit, each framework's tests have their names; and the manual's line for each runs just
the tests of a patch.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

SQUARE, CUBE, UNIT, UNUSED, CRASH = 3, 5, 7, 9, 11
ODD = 'a square, "or" a [cube]'
PYTEST = ["/usr/bin/python3", "-m", "pytest", "-p", "no:cacheprovider"]
IN_CHILD = [f"test_shapes.py::test_cube_in_child[{it}]" for it in ("a b", "it's")]
# The command, the tests of `square` and of `cube`, and what crashes.
RUNNERS = {
    "gtest": (
        ["build/by_gtest"],
        ["Shapes.Square", "Shapes.SquareAndCube"],
        ["Shapes.SquareAndCube", "Small/Sides.Dies/0"],
        (["--gtest_also_run_disabled_tests"], "Shapes.DISABLED_Crash"),
    ),
    "catch2": (["build/by_catch2"], ["a square", ODD], [ODD], (["a crash"], "a crash")),
    "doctest": (["build/by_doctest"], ["a square", ODD], [ODD], (["--no-skip"], "a crash")),
    "pytest": (
        [*PYTEST, "-n2"],
        ["test_shapes.py::test_square"],
        IN_CHILD,
        (["-n0"], "test_shapes.py::test_crash"),
    ),
}
manual, source = Path(sys.argv[1]).read_text(), Path("shapes.c")
original = source.read_text()
Path("build/pytest").write_text(f'#!/bin/sh\nexec {" ".join(PYTEST)} "$@"\n')
Path("build/pytest").chmod(0o755)
os.environ["PATH"] = f"{os.getcwd()}/build:{os.environ['PATH']}"


def record(folder, *command, **variables):
    subprocess.run(["rm", "-rf", folder], check=True)
    words = ["everprof", "run", "--per-test", "--dir", folder, "--", *command]
    return subprocess.run(words, capture_output=True, text=True, env=os.environ | variables)


def tests_of(folder, line):
    words = ["everprof", "which", folder, f"shapes.c:{line}"]
    return subprocess.run(words, capture_output=True, text=True).stdout.splitlines()


def run_for_patch(name, line):
    """Changes a line, runs the manual's command, and returns the tests that ran anything."""
    (command,) = re.findall(rf"^.*--format {name}\b.*$", manual, re.MULTILINE)
    command = command.replace("build/tests", f"build/by_{name}").replace("profiles", "build/all.db")
    lines = original.splitlines(keepends=True)
    lines[line - 1] = lines[line - 1].replace("return", "return 0 +")
    source.write_text("".join(lines))
    result = record("build/some", "bash", "-c", command)
    source.write_text(original)
    assert result.returncode == 0, result
    return tests_of("build/some", f"{SQUARE}-{CUBE}")


def check_patches(name, of_square, of_cube):
    subprocess.run(["everprof", "report", "build/all", "--save", "build/all.db"], check=True)
    assert run_for_patch(name, CUBE) == of_cube
    assert run_for_patch(name, UNUSED) == []
    assert run_for_patch(name, UNIT) == sorted({*of_square, *of_cube})  # It ran outside them.


for name, (command, of_square, of_cube, (crashing, crashed)) in RUNNERS.items():
    print(name, flush=True)
    result = record("build/all", *command)
    assert result.returncode == 0 and "everprof" not in result.stderr, result
    assert "everprof/" not in result.stdout, result
    assert tests_of("build/all", SQUARE) == of_square, tests_of("build/all", SQUARE)
    assert tests_of("build/all", CUBE) == of_cube, tests_of("build/all", CUBE)
    assert tests_of("build/all", UNIT) == []
    check_patches(name, of_square, of_cube)

    result = record("build/crash", *command, *crashing, CRASH="1")
    assert tests_of("build/crash", CRASH) == [crashed], result
    assert f"In {crashed}:\n#0  shapes.c:{CRASH} in crash" in result.stderr, result

# Without the option, the adapters do nothing.
subprocess.run(["everprof", "run", "--dir", "build/off", "--", "build/by_gtest"], check=True)
assert not Path("build/off/tests").exists()
assert "no test has given its name" in record("build/off", "build/no_tests").stderr

# ctest's names are there too.
assert record("build/all", "ctest", "--test-dir", "build").returncode == 0
outer = [f"all ({it})" for it in ("catch2", "doctest", "gtest")]
inner = ["Shapes.SquareAndCube", "Small/Sides.Dies/0", ODD]
assert tests_of("build/all", CUBE) == [*inner, *outer], tests_of("build/all", CUBE)
subprocess.run(["everprof", "report", "build/all", "--save", "build/all.db"], check=True)
assert set(run_for_patch("ctest", CUBE)) >= set(outer)
assert run_for_patch("ctest", UNUSED) == []
