"""Which of the four LLVMs run each test when `scripts/test` names no version.

All tests on all four would take too long for CI. LLVM 15 and 16 write one version of the raw
format and 19 and 22 another, so most folders run on one of each, and some on one only.
"""

import re
from pathlib import Path

ALL = (15, 16, 19, 22)

FOLDERS = {
    "aarch64": (22,),
    "api": (15, 22),
    "bolt": (22,),
    "builds": (19,),
    "cmake": (19,),
    "faults": (15, 22),
    "hits": (15, 19, 22),
    "host": (15, 22),
    "kinds": (15, 22),
    "lines": ALL,
    "linking": (16, 22),
    "loading": (16, 22),
    "mapping": ALL,
    "pass": ALL,
    "per-test": (19,),
    "processes": (16,),
    "report": (15, 22),
    "scale": (16, 22),
    "targets": (19,),
    "team": (19,),
    "threads": (15, 22),
    "tool": (16, 22),
    "where": (15, 22),
    "windows": (22,),
}

# Slow tests that run on fewer than their folder, and some that need more.
TESTS = {
    "aarch64/libraries.test": (15, 22),
    "api/differential.test": (22,),
    "bolt/stubs.s": (19, 22),
    "faults/fuzz.test": (22,),
    "hits/random-programs.test": (19,),
    "kinds/cuda.test": (22,),
    "kinds/doctests.test": (15, 22),
    "kinds/duktape.c": (22,),
    "kinds/flags.test": (22,),
    "kinds/mcdc.test": (19, 22),
    "kinds/rust.test": (15, 19, 22),
    "kinds/sanitizers.c": (22,),
    "lines/copies.cpp": (16, 22),
    "lines/jumps-like-stock.test": (19,),
    "lines/random-programs.py": (15, 19, 22),
    "lines/real-code.test": (15, 22),
    "lines/rust.test": (19, 22),
    "lines/trace-duktape.test": (22,),
    "lines/trace-googletest.test": (22,),
    "lines/trace-json.test": (19,),
    "lines/trace-stb.test": (15,),
    "linking/linkers.test": (22,),
    "linking/optimisation.test": (22,),
    "loading/hang.c": (19,),
    "loading/many-libraries.test": (16,),
    "mapping/fuzz.test": (22,),
    "mapping/round-trip.test": (15, 22),
    "pass/optimised.c": (16, 22),
    "pass/untested.test": (19,),
    "per-test/oracle.py": (15, 22),
    "processes/fork.test": (16, 22),
    "report/browser-paths.py": (22,),
    "report/browser.py": (22,),
    "report/foreign-macros.test": (15, 19, 22),
    "report/fuzz.test": (22,),
    "report/missing-cases.py": (19, 22),
    "report/switch-outcomes.c": (19, 22),
    "team/changed-sources.test": (15, 22),
    "team/genhtml.test": (15, 19, 22),
    "team/folding.test": (15, 22),
    "threads/exact.test": (22,),
    "threads/same-as-bias.test": (15,),
    "tool/check.py": (22,),
    "tool/fuzz.test": (22,),
    "tool/other-builds.test": (15,),
    "tool/status.test": (22,),
    "windows/dlls.test": (15, 22),
}


def versions_of(path):
    versions = TESTS.get(f"{path.parent.name}/{path.name}", FOLDERS[path.parent.name])
    for least in re.findall(r"REQUIRES: llvm-(\d+)", path.read_text()):
        assert max(versions) >= int(least), f"{path} would never run"
    return versions


def main():
    """Prints a regular expression, for lit's --filter, that matches what is to run."""
    here = Path(__file__).parent
    for test in TESTS:
        assert (here / test).exists(), f"there is no {test}"
    names = [
        f"llvm-{llvm} :: {path.relative_to(here)}"
        for path in sorted(here.glob("*/*"))
        if path.parent.name not in ("Inputs", "bin")
        for llvm in versions_of(path)
    ]
    print(f"^({'|'.join(map(re.escape, names))})$")


if __name__ == "__main__":
    main()
