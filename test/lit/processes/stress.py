"""Kills concurrent, forking processes at random, and checks the totals.

RUN: make-bulk 64 %cflags
RUN: make-libs a %cflags-bias %link && make-libs b %cflags %link bulk.o
RUN: make-libs c %cflags-bias %link-gold && make-libs d %cflags %link-gold
RUN: clang -O2 -D_GNU_SOURCE $INPUTS/stress_worker.c -o worker
RUN: %python %s ${EVERPROF_STRESS_KILLS:-300}

Each worker tallies its calls in a file of its own, both before and after making
them. A kill between the two leaves that one call in doubt, and nothing else.
"""

import concurrent.futures
import glob
import os
import random
import signal
import struct
import subprocess
import sys
import time

from profiles import entry_counts

NAMES = "abcd"
KILLS_PER_ROUND = 50


def run_and_kill(seed):
    rng = random.Random(seed)
    worker = subprocess.Popen(
        ["./worker", str(seed), f"tallies/{seed}"], stderr=subprocess.PIPE, start_new_session=True
    )
    # Most kills are early, when files are being made and lanes claimed.
    time.sleep(rng.random() ** 3 * 0.02)
    os.killpg(worker.pid, signal.SIGKILL)
    complaints = worker.communicate()[1]  # This also waits for its children.
    assert worker.returncode == -signal.SIGKILL and not complaints, (seed, complaints)


def take_tallies():
    begun, ended = dict.fromkeys(NAMES, 0), dict.fromkeys(NAMES, 0)
    for path in glob.glob("tallies/*"):
        with open(path, "rb") as file:
            for row in struct.iter_unpack(f"{2 * len(NAMES)}Q", file.read()):
                for i, name in enumerate(NAMES):
                    begun[name] += row[2 * i]
                    ended[name] += row[2 * i + 1]
    return begun, ended


def main(kills):
    # Every worker is part of one run, so none replaces the file.
    os.environ["__LLVM_PROFILE_RT_INIT_ONCE"] = "1"
    calls = doubtful = 0
    for first in range(0, kills, KILLS_PER_ROUND):
        subprocess.run("rm -rf p tallies && mkdir tallies", shell=True, check=True)
        pattern = ["all", "%m", "%p", "%3m"][first // KILLS_PER_ROUND % 4]
        os.environ["LLVM_PROFILE_FILE"] = f"p/{pattern}.profraw"
        with concurrent.futures.ThreadPoolExecutor(6) as pool:
            list(pool.map(run_and_kill, range(first, first + KILLS_PER_ROUND)))

        files = glob.glob("p/*.profraw")
        assert len(files) == len(os.listdir("p")), os.listdir("p")
        counts = entry_counts(files)
        begun, ended = take_tallies()
        for name in NAMES:
            assert ended[name] <= counts.get(name, 0) <= begun[name], (first, counts, begun, ended)
        calls += sum(ended.values())
        doubtful += sum(begun.values()) - sum(ended.values())
    assert calls > kills
    print(f"{kills} kills, {calls} calls confirmed, {doubtful} in flight at a kill")


main(int(sys.argv[1]))
