"""Checks the lines of a report on real code against a trace of the instructions that ran.

With everprof and an LLVM's tools on PATH, and test/lit/Inputs on PYTHONPATH:

    python3 -m trace_oracle --help

endings.cpp      The main function of every program, which ends its run in three ways
instructions.py  What an uninstrumented build has run, by valgrind and its line table
compare.py       Where a report differs from that
misleading.txt   The lines on which the trace is known to be the one that is wrong
"""
