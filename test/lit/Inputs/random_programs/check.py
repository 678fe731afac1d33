"""Generates, builds, runs and judges the program of one seed."""

import collections
import dataclasses
import random
import shutil
from pathlib import Path

from .build import Failure, Target, build_command, output_of, shown
from .flow import ALL_CALLS, CALLS_THAT_CAN_JUMP
from .program import generate
from .report import Leeway, compare, read_report
from .runs import is_possible, run

# Runs are cheap and reports are not, so those with one ending share a report.
RUNS_PER_ENDING = 4
MESSAGES_PER_ENDING = 8


@dataclasses.dataclass(frozen=True)
class Settings:
    target: Target
    llvm: int
    flags: tuple  # More options for `everprof flags`.
    endings: tuple
    folder: Path
    keep: bool = False


@dataclasses.dataclass
class Verdict:
    seed: int
    figures: dict = dataclasses.field(default_factory=dict)  # By ending.
    messages: list = dataclasses.field(default_factory=list)
    broken: bool = False  # It could not be judged.


def check(settings, seed):
    """The seed's folder is kept if anything is wrong."""
    rng, verdict = random.Random(seed), Verdict(seed)
    folder = settings.folder / str(seed)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()

    cxx = rng.random() < 0.6
    program = generate(rng, cxx)
    text = "".join(line.text.rstrip() + "\n" for line in program.all_lines())
    source = folder / ("program.cpp" if cxx else "program.c")
    source.write_text(text)
    command = build_command(rng, settings, source, has_coroutines="Task" in text)
    try:
        output_of(command)
        check_doctor(settings, source)
        judge(settings, program, source, command, verdict)
    except (Failure, AssertionError) as failure:
        verdict.broken = True
        verdict.messages.append(str(failure))
    if verdict.messages:
        verdict.messages.insert(0, f"built by: {shown(command)}")
    elif not settings.keep:
        shutil.rmtree(folder)
    return verdict


def check_doctor(settings, source):
    verdict = output_of(["everprof", "doctor", "program.exe"], source.parent)
    assert "derived" in settings.flags or " measured, 0 derived" in verdict, verdict


def judge(settings, program, source, command, verdict):
    target, seed, flow = settings.target, verdict.seed, program.flow
    whole_run = run(target, source.parent, flow.tallies, seed, "none", [0])
    for ending in settings.endings:
        if not is_possible(ending, target, cxx=source.suffix == ".cpp"):
            continue
        calls, tallies = [], whole_run
        if ending != "none":
            last = whole_run[CALLS_THAT_CAN_JUMP if ending == "longjmp" else ALL_CALLS]
            rng = random.Random(f"{seed} {ending}")
            calls = [rng.randint(1, last) for _ in range(RUNS_PER_ENDING)]
            tallies = run(target, source.parent, flow.tallies, seed, ending, calls)
        leeway = Leeway(
            is_measured="derived" not in settings.flags,
            has_hits="hit" in settings.flags,
            has_jumps="-O0" not in command and "-fno-optimize-sibling-calls" not in command,
            returns_twice=ending in ("fork", "longjmp"),
            guesses_arguments=settings.llvm < 22,
            every_call_returns=ending == "none",
        )
        report = read_report(source, ending, settings.llvm, leeway.is_measured)
        figures, messages = compare(program, flow.solve(tallies), report, leeway)
        programs = collections.Counter({"programs": 1, "wrong programs": int(bool(messages))})
        verdict.figures[ending] = figures + programs
        if messages:
            verdict.messages.append(f"ending {ending}, at calls {calls}: {len(messages)} wrong")
            verdict.messages += [f"  {message}" for message in messages[:MESSAGES_PER_ENDING]]
