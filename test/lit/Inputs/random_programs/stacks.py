"""Checks `everprof where` against the stack that random programs had when they were killed.

usage: python3 -m random_programs.stacks FIRST_SEED PROGRAMS
"""

import collections
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

from .build import HERE, TARGETS, build_support, output_of, support_object
from .flow import ALL_CALLS
from .program import generate
from .runs import run

KILLS = 5


def build(rng, folder):
    cxx = rng.random() < 0.6
    program = generate(rng, cxx)
    text = "".join(line.text.rstrip() + "\n" for line in program.all_lines())
    source = folder / ("program.cpp" if cxx else "program.c")
    source.write_text(text)
    target = TARGETS["native"]
    # Without optimisation, no two calls are merged, so the debugger's line is beyond doubt.
    command = [*target.compiler(cxx), "-g", "-no-pie", "-w", "-DIS_PROGRAM", *["-std=c++20"] * cxx]
    command += [*["-DHAS_COROUTINES"] * ("Task" in text), "-include", HERE / "prelude.h", source]
    command += [
        support_object(folder.parent, cxx),
        *target.flags("--compile"),
        *target.flags("--link"),
    ]
    output_of([*command, "-o", folder / "program.exe"])
    optimised = [rng.choice(["-O1", "-O2", "-Os"]), "-fno-optimize-sibling-calls"]
    output_of([*command, *optimised, "-o", folder / "optimised.exe"])
    return program, source


def true_stack(addresses, source):
    """The lines of the program's own frames, innermost first."""
    calls = [hex(int(it, 16) - 1) for it in addresses]
    answer = output_of(
        ["llvm-symbolizer", "--output-style=JSON", "-e", "program.exe", *calls], source.parent
    )
    frames = [frame for call in json.loads(answer) for frame in call["Symbol"]]
    return [it["Line"] for it in frames if it["FileName"].endswith(source.name)]


def kill(source, program, seed, ending, call):
    """Returns the addresses on the stack, and what `where` says; or None if it was not killed."""
    shutil.rmtree(source.parent / "killed", ignore_errors=True)
    environment = dict(os.environ, LLVM_PROFILE_FILE="killed/%m.profraw")
    command = [f"./{program}", "none.tallies", str(seed), ending, str(call)]
    result = subprocess.run(
        command, cwd=source.parent, env=environment, capture_output=True, text=True
    )
    if result.returncode != -9:
        return None
    answer = output_of(["everprof", "where", "killed", "--format", "json"], source.parent)
    return result.stdout.split(), json.loads(answer)["stacks"]


def compare(truth, stacks, source, after_errors):
    """Returns how many frames are shown that were not on the stack."""
    shown, extra = collections.Counter(), 0
    for stack in stacks:
        own = [it for it in stack["frames"] if it["file"].endswith(source.name)]
        for frame in own:
            shown[frame["line"]] += frame["depth"] * stack["count"]
        if not after_errors and all(it["depth"] == 1 for it in own):
            rest = iter(truth)
            assert all(it["line"] in rest for it in own), "the order is wrong"
        extra += sum(it["line"] not in truth and not it["may_be_left"] for it in own)
    assert not collections.Counter(truth) - shown, "a frame is missing"
    assert after_errors or shown == collections.Counter(truth), "there is a frame too many"
    return extra


def main(first, count):
    top, figures = Path("programs").resolve(), collections.Counter()
    top.mkdir(exist_ok=True)
    build_support(TARGETS["native"], top)
    for seed in range(first, first + count):
        rng, folder = random.Random(seed), top / str(seed)
        folder.mkdir(exist_ok=True)
        program, source = build(rng, folder)
        calls = run(TARGETS["native"], folder, program.flow.tallies, seed, "none", [0])[ALL_CALLS]
        for ending in ["trace", "trace-late"] * KILLS:
            call = rng.randint(1, calls)
            plain = kill(source, "program.exe", seed, ending, call)
            if not plain:
                continue
            truth = true_stack(plain[0], source)
            for stacks in (plain[1], kill(source, "optimised.exe", seed, ending, call)[1]):
                try:
                    figures["extra"] += compare(truth, stacks, source, ending != "trace")
                except AssertionError as failure:
                    lines = [[it["line"] for it in stack["frames"]] for stack in stacks]
                    sys.exit(f"seed {seed}, {ending} {call}: {failure}: {lines}, not {truth}")
                figures[ending] += len(truth)
    print(dict(figures))
    assert figures["trace"] and figures["extra"] * 10 <= figures["trace-late"]


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
