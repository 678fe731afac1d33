"""Patches to googletest's own CMake project, whose right verdicts are known.

Its samples stand for a team's code and tests. `which` must choose every test that a patch breaks.

RUN: %python %s %toolchain
"""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

SAMPLES = Path("googletest/samples")
TESTS = ["sample1", "sample2", "sample3", "sample4"]


@dataclass
class Patch:
    name: str
    edits: list  # Each is a file, the text to find, and what replaces it.
    changed: str  # The changed lines that are covered, and all of them.
    chosen: list
    broken: list = field(default_factory=list)
    status: int = 0


PATCHES = [
    Patch("a comment", [("sample1.cc", "// Trivial case 1", "// Case one")], "", []),
    Patch("indentation", [("sample4.cc", "    return counter_--", "\treturn counter_--")], "", []),
    Patch(
        "a line that is tested",
        [("sample1.cc", "result *= i;", "result = result * i;")],
        "1/1",
        ["sample1"],
    ),
    Patch(
        "a fault in one",
        [("sample4.cc", "return counter_--;", "return --counter_;")],
        "1/1",
        ["sample4"],
        broken=["sample4"],
    ),
    Patch(
        "a new case that is not tested",
        [("sample1.cc", "int result = 1;", "int result = 1;\nif (n > 12)\n  return -1;")],
        "1/2",
        ["sample1"],
        status=1,
    ),
    Patch(
        "an assertion, which no test can fail",
        [
            ("sample2.cc", "#include <string.h>", "#include <assert.h>\n#include <string.h>"),
            ("sample2.cc", "  return clone;", "  assert(clone && len < 999);\n  return clone;"),
        ],
        "1/1",
        TESTS,
    ),
    Patch(
        "a template that is not used",
        [("sample3-inl.h", "  // Clears the", "bool Empty() const {\n  return !size_;\n}\n// ")],
        "0/2",
        TESTS,
        status=1,
    ),
    Patch(
        "a file that is not built",
        [("fresh.cc", "", "int Fresh() {\n  return 1;\n}\n")],
        "0/2",
        TESTS,
        status=1,
    ),
    Patch(
        "a type",
        [("sample4.h", "  int counter_;", "  unsigned counter_ : 1;")],
        "",
        TESTS,
        broken=["sample4"],
    ),
]


def call(*command):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def run_tests():
    """Returns those that fail."""
    call("cmake", "--build", "cov", "--target", *(f"{it}_unittest" for it in TESTS))
    shutil.rmtree("../profiles", ignore_errors=True)
    record = ["everprof", "run", "--dir", "../profiles", "--test"]
    return [it for it in TESTS if subprocess.call([*record, it, f"cov/googletest/{it}_unittest"])]


def apply(patch):
    for name, old, new in patch.edits:
        path = SAMPLES / name
        text = path.read_text() if old else ""
        assert old in text, (patch.name, old)
        path.write_text(text.replace(old, new, 1))


shutil.copytree("/usr/src/googletest", "checkout")
os.chdir("checkout")
call("git", "init", "-q", "-b", "main")
Path("everprof.ini").write_text(
    f"sources = {SAMPLES}\nignore = _unittest\n"
    "fail-under-diff = 100\nfail-under-diff-branches = 100\n"
)
call("git", "add", ".")
call("git", "commit", "-qm", "first")
options = ["-DBUILD_GMOCK=OFF", "-Dgtest_build_samples=ON", f"-DCMAKE_TOOLCHAIN_FILE={sys.argv[1]}"]
call("cmake", "-B", "cov", "-G", "Ninja", *options)
assert not run_tests()
call("everprof", "report", "../profiles", "--save", "../main.db")

# The tests pass, so no branch of theirs is missed: those of EXPECT_EQ are not theirs.
own = call("everprof", "report", "../profiles", "--no-config", "--sources", SAMPLES, "--files")
assert re.search(r"- 0/0 +\S+sample1_unittest.cc", own), own

for patch in PATCHES:
    apply(patch)
    chosen = call("everprof", "which", "../main.db", "--diff", "main").split()
    broken = run_tests()
    assert (chosen, broken) == (patch.chosen, patch.broken), (patch.name, chosen, broken)
    report = subprocess.run(
        ["everprof", "report", "../profiles", "--diff", "main"], text=True, stdout=subprocess.PIPE
    )
    changed = "".join(re.findall(r"(\d+/\d+) +PATCH", report.stdout))
    assert (changed, report.returncode) == (patch.changed, patch.status), (patch.name, report)
    call("git", "checkout", "-q", ".")
    call("git", "clean", "-qf", SAMPLES)
