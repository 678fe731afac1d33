"""
RUN: make-steps && %python %s 12 counts
RUN: LLVM_PROFILE_NO_MMAP=1 %python %s 2 written-late
RUN: make-steps --counters hit && %python %s 8 hits

Programs take random steps. Each part has the tests during which it ran, whoever ran it and
however the program ended; and the totals are all there, for LLVM's tools too.
"""

import collections
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

OFTEN = 20000  # As in steps.c.
KIND = sys.argv[2]


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def make_steps(rng, outer, tests, counts, names):
    """Returns the arguments of one process, whose ancestors are in the tests `outer`."""
    steps, own = ["end", *(["open"] if rng.random() < 0.7 else [])], set()
    verbs = ["call", "call", "thread", "hot", "spawn"]
    if KIND != "written-late":  # There, a child has to end by exit to be counted.
        steps.append("serve")
        verbs += ["fork", "tell"]
    for _ in range(rng.randint(4, 14)):
        choice = rng.random()
        if choice < 0.3:
            own = {f"test{next(names)}"}
            steps += ["begin", *own]
        elif choice < 0.4:
            own = set()
            steps.append("end")
        elif choice < 0.5 and outer is None:
            steps += ["run", " ".join(make_steps(rng, own, tests, counts, names))]
        else:
            verb, part = rng.choice(verbs), rng.randrange(10)
            steps += [verb, str(part)]
            tests[part] |= own | (outer or set())
            counts[part] += OFTEN if verb == "hot" else 1
    if KIND != "written-late":
        steps += rng.choice([[], ["end"], ["kill"], ["kill-all" if outer is None else "kill"]])
    return steps


def check(seed):
    rng, tests, counts = random.Random(seed), collections.defaultdict(set), collections.Counter()
    steps = ["begin", "first", *make_steps(rng, None, tests, counts, iter(range(1000)))]
    shutil.rmtree("p", ignore_errors=True)
    command = ["everprof", "run", "--dir", "p", "--", "./steps", *steps]
    run = subprocess.run(command, capture_output=True, text=True, start_new_session=True)
    assert run.returncode in (0, 137, -9) and "not recorded" not in run.stderr, (steps, run.stderr)
    if not counts:
        return

    output("everprof", "report", "p", "--lcov", "p.info", "--save", "p.db")
    for part in range(10):
        found = set(
            output("everprof", "which", rng.choice(["p", "p.db"]), f"parts.c:{part + 1}").split()
        )
        assert found == tests[part], (steps, part, found, tests[part])
    output("llvm-profdata", "merge", *Path("p").rglob("*.profraw"), "-o", "p.profdata")
    theirs = output("llvm-cov", "export", "-format=lcov", "parts.so", "-instr-profile=p.profdata")
    for text in (Path("p.info").read_text(), theirs):
        totals = {int(b): int(a) for a, b in re.findall(r"FNDA:([1-9]\d*),part(\d)", text)}
        assert totals.keys() == counts.keys() if KIND == "hits" else totals == counts, (
            steps,
            totals,
        )


for seed in range(int(sys.argv[1])):
    check(seed)
