"""The targets, the options that a seed picks, and compiling."""

import dataclasses
import functools
import re
import shlex
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
BIN = HERE.parent.parent / "bin"


@dataclasses.dataclass(frozen=True)
class Target:
    triple: str = ""
    cc: tuple = ("clang",)
    cxx: tuple = ("clang", "--driver-mode=g++")
    runner: tuple = ()
    is_windows: bool = False

    def compiler(self, cxx):
        return self.cxx if cxx else self.cc

    def flags(self, *options):
        """Asks `everprof flags`."""
        return everprof_flags(*options, *(["--target", self.triple] if self.triple else []))


TARGETS = {
    "native": Target(),
    "aarch64": Target("aarch64-linux-gnu", runner=(BIN / "qemu",)),
    "windows": Target(
        "x86_64-w64-mingw32", (BIN / "mingw",), (BIN / "mingw", "++"), ("wine",), is_windows=True
    ),
}


class Failure(Exception):
    """A command did not do what it should."""


def shown(command):
    return shlex.join(map(str, command))


def output_of(command, folder=None):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    # Our report names a nested decision, and so do some versions of clang despite -w.
    errors = re.sub(r"everprof: MC/DC lacks the decisions.*\n", "", result.stderr)
    if result.returncode or (errors and "unsupported MC/DC" not in errors):
        raise Failure(f"{shown(command)}\nended with {result.returncode}:\n{result.stderr}")
    return result.stdout


@functools.cache
def everprof_flags(*options):
    return shlex.split(output_of(["everprof", "flags", *options]))


def llvm_major():
    return int(re.search(r"version (\d+)", output_of(["clang", "--version"]))[1])


def support_object(folder, cxx):
    return folder / ("step-cxx.o" if cxx else "step-c.o")


def build_support(target, folder):
    for cxx in (False, True):
        command = [*target.compiler(cxx), *target.flags("--compile", "--mode", "none"), "-c"]
        command += ["-x", "c++" if cxx else "c", HERE / "step.c"]
        output_of([*command, "-o", support_object(folder, cxx)])


def build_command(rng, settings, source, has_coroutines):
    """Picks the options. The command makes program.exe, in the folder of the source."""
    target, cxx = settings.target, source.suffix == ".cpp"
    counters = rng.choice(["bias", "thread", "direct"])
    if target.is_windows and counters == "direct":
        counters = "bias"
    options = [rng.choice(["-O0", "-O0", "-O1", "-O2", "-O2", "-O3", "-Os"])]
    options += rng.choice([[], ["-g"]])
    options += rng.choice([[], ["-fno-optimize-sibling-calls"], ["-fno-optimize-sibling-calls"]])
    options += rng.choice([[], [], ["-flto=thin"], ["-flto=full"]])
    if rng.random() < 0.3 and settings.llvm >= 18:
        options.append("-fcoverage-mcdc")
    options += ["-std=c++20"] * cxx + ["-DHAS_COROUTINES"] * has_coroutines
    return [
        *target.compiler(cxx),
        *options,
        *target.flags("--compile", "--counters", counters, *settings.flags),
        *["-w", "-DIS_PROGRAM", "-include", HERE / "prelude.h", source],
        support_object(settings.folder, cxx),
        *target.flags("--link", "--counters", counters, *settings.flags),
        *["-o", source.with_name("program.exe")],
    ]
