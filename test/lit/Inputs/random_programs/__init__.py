"""Random C and C++ programs that know their own coverage, and a check of llvm-cov by them.

With everprof and an LLVM's tools on PATH, and test/lit/Inputs on PYTHONPATH:

    python3 -m random_programs --help

flow.py         True counts, as sums of tallies
source.py       The text of a program, with the true counts of each line
expressions.py  Random conditions and values
statements.py   Random statements of C
cxx.py          Those that only C++ has
program.py      Random functions, classes and whole programs
prelude.h       What every program includes
step.c          What it calls, which ends the run
build.py        Options, targets and compiling
runs.py         Running, in each ending
report.py       What our report and llvm-cov say, and where that is wrong
check.py        All that for one seed
stacks.py       Another check: `everprof where`, against the stack at a kill
"""
