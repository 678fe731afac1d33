"""Builds a program with everprof and without, runs both, and compares report and trace."""

import argparse
import collections
import linecache
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .compare import Functions, compare, describe, read_lcov
from .instructions import Program, output_of

HERE = Path(__file__).resolve().parent
# The trace knows code by its function, so none may be inlined.
COMMON_FLAGS = ["-w", "-fexceptions", "-Dalways_inline=noinline"]


def flags(*options):
    return shlex.split(output_of("everprof", "flags", *options))


def build(name, arguments, compile_flags, link_flags):
    """`arguments` are sources, libraries and flags for compiling."""
    sources = [word for word in arguments if re.search(r"\.(c|cc|cpp)$", word)]
    libraries = [word for word in arguments if word.startswith("-l")]
    rest = [word for word in arguments if word not in sources + libraries]
    objects = [f"{name}-{i}.o" for i in range(len(sources))]
    for source, result in zip(sources, objects, strict=True):
        own = [word for word in rest if not (word[:7] == "-std=c+" and source[-2:] == ".c")]
        output_of("clang", *COMMON_FLAGS, *compile_flags, *own, "-c", source, "-o", result)
    output_of("clang++", "-no-pie", *objects, "endings.o", *link_flags, *libraries, "-o", name)


def build_plain(arguments):
    """A trace would obey #line, which reports do not."""
    texts = {path: path.read_bytes() for path in Path().glob("*.c")}
    for path, text in texts.items():
        path.write_bytes(re.sub(rb"(?m)^#line .*", b"", text))
    build(
        "plain",
        arguments,
        ["-gdwarf-4"],
        flags("--link", "--mode", "none"),
    )
    for path, text in texts.items():
        path.write_bytes(text)


def measure(ending):
    """Returns the status, what the program has said, and the command for llvm-cov."""
    shutil.rmtree("profiles", ignore_errors=True)
    environment = dict(os.environ, LLVM_PROFILE_FILE="profiles/%m.profraw")
    result = subprocess.run(["./built", *ending], env=environment, capture_output=True)
    output_of("llvm-profdata", "merge", "profiles", "-o", "run.profdata")
    return result, ["llvm-cov", "export", "built", "--instr-profile=run.profdata"]


def main():
    parser = argparse.ArgumentParser(prog="python3 -m trace_oracle", description=__doc__)
    parser.add_argument("--flags", default="", help="more for `everprof flags`")
    parser.add_argument("--optimise", default="0", help="the level for the build with everprof")
    parser.add_argument("--cuts", type=int, default=1, help="runs that exit, and that throw")
    parser.add_argument("arguments", nargs="+", help="sources, flags and libraries, after --")
    options = parser.parse_args()
    extra = shlex.split(options.flags)
    output_of("clang++", "-O1", "-c", HERE / "endings.cpp")
    build_plain(options.arguments)
    compile_flags = [f"-O{options.optimise}", *flags("--compile", *extra)]
    build("built", options.arguments, compile_flags, flags("--link", *extra))

    plain, figures, faults = Program("plain"), collections.Counter(), {}
    misleading = set((HERE / "misleading.txt").read_text().splitlines())
    whole, export = measure(["return"])
    functions = Functions(export)
    allocations = int(re.search(rb"(\d+) allocations", whole.stderr)[1])
    cuts = [allocations * (2 * i + 1) // (2 * options.cuts) for i in range(options.cuts)]
    for ending in ["return", *(f"exit {n + 1}" for n in cuts), *(f"throw {n + 2}" for n in cuts)]:
        result, _ = measure(ending.split())
        status, traced = plain.trace(ending.split())
        assert status == result.returncode, f"{ending}: {status}, and {result.returncode} with us"
        shown = read_lcov(output_of("everprof", "report", "profiles", "--lcov", "-"))
        theirs = read_lcov(output_of(*export, "--format=lcov"))
        differences = [
            (*place, "not as in llvm-cov")
            for place in shown.keys() | theirs.keys()
            if shown.get(place) != theirs.get(place)
            and place not in functions.unused
            and "SETJMP" not in linecache.getline(*place)  # It returns twice.
        ]
        for path, line, fault in [
            *compare(shown, traced, plain.lines, functions, figures),
            *differences,
        ]:
            seen = sorted({(it.column, it.count) for it in traced.get((path, line), [])})
            details = f"{ending}: shown {shown.get((path, line))}; columns and counts {seen}"
            faults.setdefault((path, line, fault), details)

    unknown = [fault for fault in faults if describe(*fault) not in misleading]
    for fault in unknown:
        print(f"{describe(*fault)}\n    at line {fault[1]}; {faults[fault]}")
    print(
        f"{figures['lines']} lines, {figures['run']} run, {figures['counts']} counts checked, "
        f"{len(faults) - len(unknown)} misleading, {len(unknown)} false"
    )
    sys.exit(bool(unknown))


main()
