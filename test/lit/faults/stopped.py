"""A process that is stopped while it appends delays another by 3 seconds, once.

RUN: make-libs "a b c" %cflags %link
RUN: %python %s
"""

import glob
import os
import shutil
import subprocess

from profiles import entry_counts

PWRITE, SLEEP = "18", "230"
os.environ.update(LLVM_PROFILE_FILE="p/all.profraw", __LLVM_PROFILE_RT_INIT_ONCE="1")
first = "drive open a call a 3 arm open b disarm call b 5".split()

calls = subprocess.check_output(["inject", "list", "-", *first], text=True).split()
shutil.rmtree("p")
second_write = [i for i, call in enumerate(calls, 1) if call == PWRITE][1]

with subprocess.Popen(
    ["inject", "stop", str(second_write), *first], stdin=subprocess.PIPE, stdout=subprocess.PIPE
) as stopped:
    assert stopped.stdout.readline() == b"stopped\n"
    # The wait is bounded by a clock, and so by the number of 1 ms pauses.
    other = subprocess.run(
        "inject list - drive arm open c open b open a call c 7 call b 1 call a 1".split(),
        capture_output=True,
        text=True,
        check=True,
    )
    assert 0 < other.stdout.split().count(SLEEP) <= 3020
    assert other.stderr.count("\n") == 1, other.stderr
    assert "another process keeps it locked; resume or end that process" in other.stderr
    counts = entry_counts(glob.glob("p/*.profraw"))
    assert [counts[name] for name in "abc"] == [4, 1, 7], counts

assert stopped.returncode == 0
assert entry_counts(glob.glob("p/*.profraw")) == {"a": 4, "b": 6, "c": 7}
