"""differential.py SEQUENCES STOCK OURS...: compares commands that run drive.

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
            f"{program} {commands}".split(),
            cwd="work",
            env=dict(os.environ, LLVM_PROFILE_FILE=pattern),
            capture_output=True,
        )
        assert result.returncode == 0, (program, commands, result.stderr)
        assert program == oracle or not result.stderr, (commands, result.stderr)
    files = {}
    for path in glob.glob("work/*"):
        counts = {name: count for name, count in entry_counts([path]).items() if count}
        if counts:
            files[path.split("-")[0]] = counts
    return files


oracle, *candidates = sys.argv[2:]
compared = 0
for seed in range(int(sys.argv[1])):
    rng = random.Random(seed)
    pattern = rng.choice(["start.profraw", "start-%m.profraw"])
    ours, stock = zip(*(sequence(rng) for _ in range(rng.randint(1, 2))), strict=True)
    expected = outcome(oracle, pattern, stock)
    actual = outcome(rng.choice(candidates), pattern, ours)
    assert actual == expected, (seed, pattern, ours, expected, actual)
    compared += len(expected)
assert compared > int(sys.argv[1]) / 2
