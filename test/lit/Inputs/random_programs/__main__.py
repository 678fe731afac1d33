"""Checks llvm-cov's lines and branches against the tallies of random programs."""

import argparse
import collections
import concurrent.futures
import functools
import os
import shlex
import shutil
import sys
from pathlib import Path

from .build import HERE, TARGETS, Failure, build_support, llvm_major, shown
from .check import Settings, check
from .runs import ENDINGS

DEFAULT_PROGRAMS = 14


def parse_arguments(arguments):
    parser = argparse.ArgumentParser(prog="python3 -m random_programs", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=0, help="the first seed")
    add(
        "--programs",
        type=int,
        default=os.environ.get("EVERPROF_PROGRAMS", DEFAULT_PROGRAMS),
        help=f"how many seeds; by default $EVERPROF_PROGRAMS, or {DEFAULT_PROGRAMS}",
    )
    add("--jobs", type=int, default=1)
    add("--target", choices=TARGETS, default="native", help="for windows, start wine first")
    add("--flags", default="", help="more for `everprof flags`, as in --flags='--lines derived'")
    add("--endings", nargs="+", choices=ENDINGS, default=list(ENDINGS))
    add("--folder", type=Path, default="programs", help="has a folder for each seed that fails")
    add("--keep", action="store_true", help="keep those of the others too")
    add(
        "--expect-wrong",
        action="store_true",
        help="pass if each ending makes more lines wrong than a whole run does",
    )
    return parser.parse_args(arguments)


def replay_command(options, seed):
    tools = dict.fromkeys(os.path.dirname(shutil.which(name)) for name in ("everprof", "clang"))
    variables = [f"PYTHONPATH={HERE.parent}"]
    variables += [f"{name}={value}" for name, value in os.environ.items() if name[:4] == "WINE"]
    command = [sys.executable, "-B", "-m", "random_programs", "--seed", seed, "--programs", 1]
    command += ["--target", options.target, f"--flags={options.flags}"]
    command += ["--folder", options.folder.resolve(), "--keep"]
    return f'PATH={shlex.quote(":".join(tools))}:"$PATH" env {shown(variables + command)}'


def is_unexpected(verdict, expect_wrong):
    return verdict.broken if expect_wrong else bool(verdict.messages)


def print_figures(figures):
    kinds = ("programs", "lines", "branches")
    print(f"{'wrong/checked':14}" + "".join(f"{kind:>18}" for kind in kinds))
    for ending, row in figures.items():
        cells = (f"{row[f'wrong {kind}']}/{row[kind]}" for kind in kinds)
        print(f"{ending:14}" + "".join(f"{cell:>18}" for cell in cells))


def main(arguments=None):
    options = parse_arguments(arguments)
    settings = Settings(
        target=TARGETS[options.target],
        llvm=llvm_major(),
        flags=tuple(shlex.split(options.flags)),
        endings=tuple(options.endings),
        folder=options.folder.resolve(),
        keep=options.keep,
    )
    settings.folder.mkdir(parents=True, exist_ok=True)
    build_support(settings.target, settings.folder)

    failed, figures = [], collections.defaultdict(collections.Counter)
    seeds = range(options.seed, options.seed + options.programs)
    with concurrent.futures.ProcessPoolExecutor(options.jobs) as pool:
        for verdict in pool.map(functools.partial(check, settings), seeds):
            for ending, row in verdict.figures.items():
                figures[ending] += row
            if is_unexpected(verdict, options.expect_wrong):
                failed.append(verdict.seed)
                replay = f"replay: {replay_command(options, verdict.seed)}"
                print(f"seed {verdict.seed}", *verdict.messages, replay, sep="\n  ", flush=True)

    print_figures(figures)
    if failed:
        raise Failure(f"these seeds failed: {' '.join(map(str, failed))}")
    for ending, row in figures.items():
        # Few programs come to an error that they check for.
        is_noticed = (
            row["wrong lines"] and row["wrong branches"] > figures["none"]["wrong branches"]
        )
        if options.expect_wrong and ending not in ("none", "error") and not is_noticed:
            raise Failure(f"the ending {ending} made nothing more wrong")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
