"""Every line and branch of random programs has its true count, however they end.

RUN: %python -m random_programs --programs 40 --seed $((LLVM_MAJOR * 100))

With derived lines, each ending is noticed.

RUN: %python -m random_programs --programs 4 --flags='--lines derived' --expect-wrong

The programs tally their own counts; Inputs/random_programs/ has the generator.
"""
