"""The tests that use real compilers and linkers; docs/development.md is the guide."""

import os
import shutil
import subprocess
import sys

import lit.formats

config = globals()["config"]
here = os.path.dirname(__file__)

config.name = f"llvm-{config.llvm_major}"
config.suffixes = [".c", ".cpp", ".ll", ".s", ".test", ".py"]
config.excludes = ["Inputs", "bin", "lit.cfg.py", "share_out.py"]
config.test_source_root = here
config.test_exec_root = os.path.join(config.everprof_build, "test", "lit")
# Each test is a bash script, run in an empty folder of its own.
config.test_format = lit.formats.ShTest(
    execute_external=True,
    preamble_commands=["rm -rf %t && mkdir -p %t && cd %t"],
)

everprof = os.path.join(config.everprof_build, "bin", "everprof")
folder = os.path.join(config.everprof_build, f"lib/everprof/llvm-{config.llvm_major}")


def flags(*options):
    return subprocess.check_output([everprof, "flags", *options], text=True).strip()


config.environment.update(
    PATH=os.pathsep.join(
        [
            os.path.join(here, "bin"),
            os.path.join(config.test_exec_root, "bin"),
            os.path.dirname(everprof),
            config.llvm_bin,
            os.path.dirname(config.filecheck),
            os.environ["PATH"],
        ]
    ),
    LLVM_PROFILE_FILE="p/%m.profraw",
    LLVM_MAJOR=str(config.llvm_major),
    # One whose function records have another size.
    OTHER_LLVM="16" if config.raw_version in (9, 10) else "19",
    INPUTS=os.path.join(here, "Inputs"),
    PYTHONPATH=os.path.join(here, "Inputs"),
    PYTHONDONTWRITEBYTECODE="1",
    LC_ALL="C",
)
# These make some tests longer.
sizes = ("BTRFS", "FUZZ_RUNS", "PROGRAMS", "SEQUENCES", "STRESS_KILLS", "STRESS_SECONDS")
for name in ("HOME", "RUSTUP_HOME", "CARGO_HOME", *(f"EVERPROF_{it}" for it in sizes)):
    if name in os.environ:
        config.environment[name] = os.environ[name]

# A name that starts with another must come before it.
config.substitutions += [
    ("%cflags-bias-pgo", flags("--compile", "--counters", "bias", "--mode", "pgo")),
    ("%cflags-bias", flags("--compile", "--counters", "bias")),
    ("%cflags-hit", flags("--compile", "--counters", "hit")),
    ("%cflags-derived", flags("--compile", "--lines", "derived")),
    ("%cflags-pgo", flags("--compile", "--mode", "pgo")),
    ("%cflags", flags("--compile")),
    ("%link-bfd", flags("--link", "--linker", "bfd")),
    ("%link-gold", flags("--link", "--linker", "gold")),
    ("%link-mold", flags("--link", "--linker", "mold")),
    ("%link", flags("--link")),
    ("%plain", "-fprofile-instr-generate -fcoverage-mapping"),
    ("%relocation", "-mllvm -runtime-counter-relocation"),
    ("%plugin", os.path.join(folder, "everprof.so")),
    ("%opt", f"opt -load-pass-plugin={folder}/everprof.so"),
    ("%toolchain", f"{config.everprof_build}/lib/cmake/everprof/toolchain.cmake"),
    ("%build", config.everprof_build),
    ("%root", config.everprof_source),
    ("%llvm-dir", config.llvm_dir),
    ("%raw", str(config.raw_version)),
    ("%python", sys.executable),
]

# These say what an LLVM can do.
config.available_features.update(
    f"llvm-{major}-or-later" for major in range(15, config.llvm_major + 1)
)
# scripts/test gets these from conda-forge. In CI, a test that lacks one must fail.
from_conda = (
    "bazel",
    "bazel-7",
    "bazel-9",
    "geckodriver",
    "newer-tools",
    "glibc-2.17",
    "glibc-2.28",
)
if os.environ.get("CI") or all(
    os.path.exists(os.path.join(config.everprof_source, "build", it, "packages"))
    for it in from_conda
):
    config.available_features.add("conda-forge")
if os.environ.get("CI") or os.path.exists(f"{config.everprof_source}/build/trixie-lcov/usr"):
    config.available_features.add("debian-13")
if shutil.which("nvcc"):
    config.available_features.add("nvcc")
