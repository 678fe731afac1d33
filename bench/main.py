"""Compares everprof with stock's runtime. bench/run sets up and calls this."""

import argparse
from pathlib import Path

import bolt
import large_functions
import pages
import report
import scale
import startup
import team
import throughput
from harness import Setup

PARTS = ["throughput", "startup", "scale", "large", "report", "pages", "team", "bolt"]
MODES = ["coverage", "pgo"]
COUNTERS = ["thread", "hit", "bias", "direct"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run [LLVM_VERSION]", description=__doc__)
    for name in ("--llvm-bin", "--everprof", "--work"):
        parser.add_argument(name, type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--counters", nargs="+", choices=COUNTERS, default=COUNTERS[:2])
    parser.add_argument("--repeats", type=int, default=11, help="of each timed run")
    options = parser.parse_args()

    options.work.mkdir(parents=True, exist_ok=True)
    setup = Setup(options.llvm_bin, options.everprof, options.work)
    if "throughput" in options.parts:
        throughput.run(setup, options.modes, options.counters, options.repeats)
    if "startup" in options.parts:
        startup.run(setup, min(options.repeats, 5))
    if "scale" in options.parts:
        scale.run(setup)
    if "large" in options.parts:
        large_functions.run(setup, min(options.repeats, 3))
    if "report" in options.parts:
        report.run(setup, min(options.repeats, 3))
    if "pages" in options.parts:
        pages.run(setup, min(options.repeats, 3))
    if "team" in options.parts:
        team.run_tests(setup)
        team.run_shards(setup, min(options.repeats, 2))
    if "bolt" in options.parts:
        bolt.run_gain(setup, options.repeats)
        bolt.run_check(setup)


if __name__ == "__main__":
    main()
