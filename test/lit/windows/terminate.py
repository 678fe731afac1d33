"""No file is ever unreadable, wherever start-up is cut short or a call fails.

RUN: start-wine
RUN: mingw -c $INPUTS/windows/faults.c && make-dlls mingw "a b" "" faults.o
RUN: make-dlls msvc c
RUN: %python %s ${EVERPROF_STRESS_KILLS:-40}
"""

import collections
import contextlib
import glob
import itertools
import os
import random
import shutil
import subprocess
import sys

from profiles import entry_counts

ADDING = {"__LLVM_PROFILE_RT_INIT_ONCE": "1"}


def drive(commands, seconds=120, **variables):
    environment = dict(os.environ, LLVM_PROFILE_FILE="p/all.profraw", **variables)
    command = ["wine", "drive.exe", *commands.split()]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=seconds)


def counts():
    paths = glob.glob("p/*.profraw")
    assert all(os.path.getsize(path) for path in paths), "a file is empty"
    return entry_counts(paths)


def start_from(folder):
    for old in ("p", "injected"):
        shutil.rmtree(old, ignore_errors=True)
    if folder:
        shutil.copytree(folder, "p")


drive("open a call a 3")
os.rename("p", "earlier")

faults = 0
scenarios = {"create": (None, {}), "append": ("earlier", ADDING), "replace": ("earlier", {})}
for name, fault in itertools.product(scenarios, ["kill", "fail"]):
    folder, variables = scenarios[name]
    for call in itertools.count(1):
        start_from(folder)
        result = drive("open b call b 5", FAULT=f"{fault}:{call}", **variables)
        if not os.path.exists("injected"):
            break
        faults += 1
        case = (name, fault, call, result.stderr)
        assert result.returncode == (137 if fault == "kill" else 0), case
        found = counts()
        assert name != "append" or found["a"] == 3, case
        # A passing failure is made good at exit, unless that is where it is.
        assert fault == "kill" or found["b"] == 5, case
        if fault == "kill":
            assert not drive("open b call b 2 kill", **ADDING).stderr, case
            assert counts()["b"] == found.get("b", 0) + 2, case
            assert len(os.listdir("p")) <= 2, case
assert faults > 60, faults
print(faults, "faults")

# TerminateProcess from another thread, at random moments of start-up.
rng = random.Random(1)
reached = collections.Counter()
for number in range(int(sys.argv[1])):
    folder, variables = scenarios[rng.choice(list(scenarios))]
    start_from(folder)
    commands = f"kill_after {rng.randint(0, 8000)} open c call c 7 open b call b 5 hang"
    # Wine itself can hang if the thread that it ends holds one of its locks.
    with contextlib.suppress(subprocess.TimeoutExpired):
        result = drive(commands, seconds=3, **variables)
        assert result.returncode == 137, result
    found = counts()
    assert found.get("c", 0) <= 7 and found.get("b", 0) <= 5, (number, found)
    assert "b" not in found or found["c"] == 7, (number, found)
    assert not variables or found["a"] == 3, (number, found)
    reached[" ".join(sorted(found.keys() - {"a"}))] += 1
print("the kills came after:", dict(reached))
