"""What the benchmarks share: the builds being compared, and running and measuring them."""

import math
import os
import re
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Variant:
    name: str
    compile: tuple[str, ...]
    link: tuple[str, ...]
    pattern: str = "%m.profraw"
    has_bytes: bool = False  # Its counters say only whether code has run.
    by_gcc: bool = False


@dataclass(frozen=True)
class Setup:
    llvm_bin: Path
    everprof: Path
    work: Path

    def flags(self, *options: str) -> tuple[str, ...]:
        return tuple(shlex.split(output([self.everprof, "flags", *options])))

    def variants(self, mode: str, counters: Iterable[str]) -> list[Variant]:
        """Stock's ways and ours. All are linked by the same lld."""
        linker = self.flags("--link", "--mode", "none")
        stock = {
            "coverage": ("-fprofile-instr-generate", "-fcoverage-mapping"),
            "pgo": ("-fprofile-generate",),
        }[mode]
        continuous = (*stock, "-mllvm", "-runtime-counter-relocation")
        atomic = (*stock, "-mllvm", "-instrprof-atomic-counter-update-all")
        return [
            Variant("stock at exit", stock, stock + linker),
            Variant("stock continuous", continuous, stock + linker, "%m%c.profraw"),
            Variant("stock atomic", atomic, stock + linker),
            *(
                Variant(
                    name,
                    self.flags("--compile", "--mode", mode, "--counters", name),
                    self.flags("--link", "--mode", mode),
                    has_bytes=name == "hit",
                )
                for name in counters
                if name != "hit" or mode == "coverage"
            ),
        ]

    def compiler(self, variant: Variant, links: bool = False) -> str | Path:
        if variant.by_gcc:
            return "g++" if links else "gcc"
        return self.llvm_bin / ("clang++" if links else "clang")

    def uninstrumented(self) -> Variant:
        return Variant("uninstrumented", (), self.flags("--link", "--mode", "none"))


@dataclass(frozen=True)
class Run:
    output: str
    cpu_seconds: float
    peak_megabytes: float
    seconds: float


def output(command: Command) -> str:
    return subprocess.check_output(command, text=True)


def measure(command: Command, profile: Path | None = None) -> Run:
    environment = dict(os.environ, LLVM_PROFILE_FILE=str(profile or os.devnull))
    start = time.monotonic()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        text = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    seconds = time.monotonic() - start
    return Run(text, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, seconds)


def instructions(command: Command, profile: Path | None = None) -> int:
    with tempfile.NamedTemporaryFile("r") as report:
        tool = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={report.name}"]
        measure([*tool, *command], profile)
        return int(re.findall(r"^summary: (\d+)", report.read(), re.MULTILINE)[0])


def bytes_on_disk(folder: Path) -> int:
    return sum(path.stat().st_blocks for path in folder.rglob("*")) * 512


def geometric_mean(values: Iterable[float]) -> float:
    logarithms = [math.log(value) for value in values]
    return math.exp(sum(logarithms) / len(logarithms))


def print_table(title: str, rows: Sequence[Sequence[str]]) -> None:
    """In Markdown; the first row is the heading."""
    widths = [max(len(row[i]) for row in rows) for i in range(len(rows[0]))]
    print(f"\n### {title}\n")
    for row in (rows[0], ["-" * width for width in widths], *rows[1:]):
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print("|", " | ".join(cells), "|", flush=True)
