"""
RUN: make-steps && %python %s

A filter for thousands of tests still fits its runner, and takes in every one of them.
"""

import fnmatch
import re
import subprocess
from pathlib import Path

chosen = [f"Suite{i % 40}.AFairlyLongNameOfATest{i}" for i in range(4000)]
steps = [word for name in chosen for word in ("begin", name, "call", "1")]
subprocess.run(
    ["everprof", "run", "--", "./steps", "open", *steps, "begin", "Other.Test"], check=True
)


def filter_for(runner):
    words = ["everprof", "which", "parts.c:2", "--format", runner]
    return subprocess.check_output(words, text=True).strip()


patterns = re.compile("|".join(map(fnmatch.translate, filter_for("gtest").split(":"))))
assert all(map(patterns.match, chosen)) and not patterns.match("Other.Test")
subprocess.run(["true", f"--gtest_filter={filter_for('gtest')}"], check=True)

tests = "".join(f"add_test({name} true)\n" for name in [*chosen, "Other.Test"])
Path("CTestTestfile.cmake").write_text(tests)
listed = subprocess.check_output(["ctest", "-N", "-R", filter_for("ctest")], text=True)
assert "Total Tests: 4000" in listed, listed[-300:]
