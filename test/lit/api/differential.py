"""Random sequences of API calls leave the same counts as stock's exit-time runtime.

RUN: clang -O2 -c -D_GNU_SOURCE -I%build/include $INPUTS/drive.c -o drive.o
RUN: make-objects "a b" -O2 %cflags
RUN: clang -rdynamic drive.o a.o b.o %link -o in-place
RUN: clang -rdynamic drive.o a.o b.o %link-gold -o biased
RUN: make-objects "a b" -O2 %plain
RUN: clang -rdynamic %plain drive.o a.o b.o -o stock -Wl,-u,__llvm_profile_reset_counters \
RUN:   -Wl,-u,__llvm_profile_write_buffer -Wl,-u,__llvm_profile_merge_from_buffer
RUN: %python %s ${EVERPROF_SEQUENCES:-120}

Stock counts everything again at each write; we do not, on purpose. So stock is
given a reset after each write_file, and the sequences take no buffer between such
a write and the next reset, where the two would then differ.
"""

import glob
import os
import random
import shutil
import subprocess
import sys

from profiles import entry_counts


def sequence(rng):
    """Returns the commands for us and for stock."""
    ours, stock, buffers = [], [], []
    written = dumped = False
    for _ in range(rng.randint(1, 14)):
        step = rng.choice(
            ["call"] * 6
            + ["reset", "reset", "write", "write", "dump", "set_dumped", "name", "name"]
            + ["default_name", "buffer", "merge", "init", "atexit"]
        )
        if step == "call":
            step = f"call {rng.choice('ab')} {rng.randint(1, 1000)}"
        elif step == "name":
            step = "name " + rng.choice(["one.profraw", "two.profraw", "pool-%m.profraw"])
        elif step == "buffer" and not written:
            buffers.append(f"{len(buffers)}.buffer")
            step = f"buffer {buffers[-1]} returns 0"
        elif step == "merge" and buffers:
            step = f"merge {rng.choice(buffers)} returns 0"
        elif step in ("buffer", "merge"):
            continue
        dumped = step in ("dump", "set_dumped") or (dumped and step != "reset")
        written = (step == "write" and not dumped) or (written and step != "reset")
        ours.append(step + " returns 0" * (step in ("write", "dump")))
        stock.append(ours[-1] + " reset" * (step == "write" and not dumped))
    return " ".join(ours), " ".join(stock)


def outcome(program, pattern, runs):
    """Maps each file, or pool of files, to its counts."""
    shutil.rmtree("work", ignore_errors=True)
    os.mkdir("work")
    for commands in runs:
        result = subprocess.run(
            [f"../{program}", *commands.split()],
            cwd="work",
            env=dict(os.environ, LLVM_PROFILE_FILE=pattern),
            capture_output=True,
        )
        assert result.returncode == 0, (program, commands, result.stderr)
        assert program == "stock" or not result.stderr, (commands, result.stderr)
    files = {}
    for path in glob.glob("work/*"):
        counts = {name: count for name, count in entry_counts([path]).items() if count}
        if counts:
            files[path.split("-")[0]] = counts
    return files


compared = 0
for seed in range(int(sys.argv[1])):
    rng = random.Random(seed)
    pattern = rng.choice(["start.profraw", "start-%m.profraw"])
    ours, stock = zip(*(sequence(rng) for _ in range(rng.randint(1, 2))), strict=True)
    expected = outcome("stock", pattern, stock)
    actual = outcome(rng.choice(["in-place", "biased"]), pattern, ours)
    assert actual == expected, (seed, pattern, ours, expected, actual)
    compared += len(expected)
assert compared > int(sys.argv[1]) / 2
