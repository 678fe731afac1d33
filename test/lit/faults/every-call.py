"""Kills the runtime at each of its system calls, and fails each one in turn.

RUN: for i in $(seq 200); do echo "void f$i(void) {}"; done > many.c
RUN: make-libs a %cflags %link
RUN: make-libs b %cflags %link many.c
RUN: make-libs c %cflags %link-gold
RUN: make-bulk 64 %cflags && make-libs d %cflags %link bulk.o
RUN: make-libs e -DEARN_LANE %cflags %link
RUN: %python %s

After each fault every file is readable, earlier counts are intact, the next run
records, and nothing is left but profiles. A program that is not killed ends
normally, and has either all its counts or a message.
"""

import concurrent.futures
import errno
import glob
import os
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field

from profiles import entry_counts

PWRITE = "18"
ERRORS = [errno.ENOSPC, errno.EINTR, errno.EMFILE, errno.EACCES]
# getpid and rt_sigprocmask: libc does not expect these to fail, and they do not.
INFALLIBLE = {"39", "14"}


@dataclass
class Scenario:
    name: str
    pattern: str
    commands: str
    counts: dict  # What the commands count.
    before: str = ""  # An earlier run.
    earlier: dict = field(default_factory=dict)
    replaces: bool = False


SCENARIOS = [
    Scenario("creating", "%m", "arm open b call b 5 close b", {"b": 5}),
    Scenario("claiming", "%m", "arm open c call c 7", {"c": 7}, "open c call c 3", {"c": 3}),
    Scenario("appending", "all", "open a call a 3 arm open b disarm call b 5", {"a": 3, "b": 5}),
    Scenario(
        "replacing",
        "all",
        "arm open b disarm call b 5",
        {"b": 5},
        "open a call a 3",
        {"a": 3},
        True,
    ),
    Scenario(
        "forking",
        "all",
        "open a open c call a 3 arm fork disarm call a 1 call c 7 end wait",
        {"a": 4, "c": 7},
    ),
    Scenario("bundling", "all", "open d call d 3 arm fork disarm call d 1 end wait", {"d": 4}),
    Scenario(
        "growing a bundle",
        "all",
        "open d call d 3 fork arm fork disarm call d 1 end wait end wait",
        {"d": 4},
    ),
    Scenario("earning a lane", "all", "open e arm call e 1 disarm call e 2", {"e": 3}),
]
# What a kill must leave, of the counts made before the faults begin.
MADE_BEFORE = {
    "appending": {"a": 3},
    "forking": {"a": 3},
    "bundling": {"d": 3},
    "growing a bundle": {"d": 3},
}


def drive(folder, scenario, commands, prefix=(), **extra):
    env = dict(os.environ, LLVM_PROFILE_FILE=f"{folder}/{scenario.pattern}.profraw", **extra)
    return subprocess.run(
        [*prefix, "drive", *commands.split()], env=env, capture_output=True, text=True
    )


known = {}


def read(folder, name="*"):
    """Most faults leave one of a few states, and those need only one reading."""
    paths = sorted(glob.glob(f"{folder}/{name}.profraw"))
    contents = []
    for path in paths:
        with open(path, "rb") as file:
            # Who wrote a lane last is the one thing that differs between runs.
            head, *lanes = file.read().split(b"everprof\1\0\0\0")
        assert head, f"{path} is empty"
        contents += [head, *(lane[:20] + lane[28:] for lane in lanes), None]
    key = tuple(contents)
    if key not in known:
        counts = entry_counts(paths)
        known[key] = +Counter({name: counts.get(name, 0) for name in "abcde"})
    return known[key]


def trial(scenario, fault, number):
    parent = tempfile.mkdtemp(dir=".")
    folder = f"{parent}/p"
    if scenario.before:
        drive(folder, scenario, scenario.before)
    result = drive(folder, scenario, scenario.commands, ["inject", str(fault), str(number)])
    where = (scenario.name, fault, number, result.stderr)

    earlier, made = Counter(scenario.earlier), Counter(scenario.counts)
    everything = made if scenario.replaces else earlier + made
    found = read(folder)
    if scenario.replaces and found == earlier:
        assert fault in ("kill", "tear") or result.stderr, where
    elif scenario.replaces and fault == errno.EACCES and found == earlier + made:
        # A file that may not be written is kept, and the counts go beside it.
        assert read(folder, "all") == earlier and result.stderr, where
    elif fault in ("kill", "tear"):
        least = Counter(MADE_BEFORE.get(scenario.name)) + (
            Counter() if scenario.replaces else earlier
        )
        assert least <= found <= everything, (where, found)
    else:
        assert found == everything or (result.stderr and earlier <= found <= everything), (
            where,
            found,
        )
    if fault not in ("kill", "tear"):
        assert result.returncode == 0, where
        assert all(line.startswith("everprof: ") for line in result.stderr.splitlines()), where
    if fault in (errno.EINTR, "short"):
        assert found == everything and not result.stderr, (where, found)

    # A new run replaces the named file, but not one that a fault has put beside it.
    kept = read(folder, "all.*") if scenario.replaces else found
    joins = {} if scenario.replaces else {"__LLVM_PROFILE_RT_INIT_ONCE": "1"}
    commands = "open b open c open d call b 1 call c 1 fork fork call d 1 end wait end wait"
    again = drive(folder, scenario, commands, **joins)
    assert again.returncode == 0 and not again.stderr, (where, again.stderr)
    assert read(folder) == kept + Counter(b=1, c=1, d=1), (where, read(folder))
    assert all(name.endswith(".profraw") for name in os.listdir(folder)), where
    shutil.rmtree(parent)
    return result


def trials(scenario):
    calls = trial(scenario, "list", 0).stdout.split()
    assert PWRITE in calls and len(calls) > 15, calls
    print(f"{scenario.name}: {len(calls)} system calls")
    for number, call in enumerate(calls, 1):
        faults = ["kill"] + ERRORS * (call not in INFALLIBLE) + ["short", "tear"] * (call == PWRITE)
        yield from ((scenario, fault, number) for fault in faults)


with concurrent.futures.ThreadPoolExecutor(2) as pool:
    work = [arguments for scenario in SCENARIOS for arguments in trials(scenario)]
    results = list(pool.map(lambda arguments: trial(*arguments), work))
assert any(result.stderr for result in results)
assert any(result.returncode == 137 for result in results)
print(f"{len(results)} faults, {len(known)} distinct states read")
