"""The tests that use real compilers and linkers; docs/development.md is the guide."""

import os
import pathlib
import shutil
import subprocess
import sys

import lit.formats

config = globals()["config"]
here = os.path.dirname(__file__)

config.name = f"llvm-{config.llvm_major}"
config.suffixes = [".c", ".cpp", ".ll", ".s", ".test", ".py"]
config.excludes = ["Inputs", "bin", "lit.cfg.py"]
# With four LLVMs, all tests would take too long. These slow files and folders, which
# depend little on the version, then run on the versions listed. 15 and 16 write one
# version of the raw format, and 19 and 22 another.
SHARED_OUT = {
    "aarch64": (15, 22),
    "api": (15, 22),
    "api.test": (22,),
    "bolt": (19, 22),
    "bolt-example.test": (22,),
    "browser.py": (22,),
    "check.py": (16, 22),
    "cmake.test": (22,),
    "concurrent.test": (15,),
    "cpack.test": (19,),
    "cuda.test": (22,),
    "differential.test": (22,),
    "doctor.test": (15, 22),
    "duktape.c": (22,),
    "every-call.py": (15,),
    "exact.test": (22,),
    "fallbacks.test": (22,),
    "faults": (15, 22),
    "fuzz.test": (22,),
    "googletest.test": (15,),
    "hang.c": (19,),
    "install.test": (15,),
    "linkers.test": (15, 22),
    "manual.test": (22,),
    "many-files.test": (22,),
    "many-libraries.test": (22,),
    "mixed-objects.cpp": (15, 22),
    "no-room.test": (22,),
    "optimisation.test": (15, 22),
    "other-builds.test": (15,),
    "processes": (15, 22),
    "real-code.test": (15, 22),
    "released.test": (15,),
    "reload.test": (22,),
    "same-as-bias.test": (16, 22),
    "sanitizers.c": (15, 22),
    "scale": (15, 22),
    "status.test": (16, 22),
    "stopped.py": (22,),
    "stress.c": (22,),
    "terminate.py": (22,),
    "toolchain.test": (15, 22),
    "windows": (15, 22),
}
for path in pathlib.Path(here).glob("*/*"):
    if path.name in SHARED_OUT and path.parent.name in SHARED_OUT:
        versions = set(SHARED_OUT[path.name]) & set(SHARED_OUT[path.parent.name])
        assert versions, f"{path} would run on no version; give it one of its folder's"
if "share-out" in globals()["lit_config"].params:
    config.excludes += [name for name, on in SHARED_OUT.items() if config.llvm_major not in on]
config.test_source_root = here
config.test_exec_root = os.path.join(config.everprof_build, "test", "lit")
# Each test is a bash script, run in an empty folder of its own.
config.test_format = lit.formats.ShTest(
    execute_external=True,
    preamble_commands=["rm -rf %t && mkdir -p %t && cd %t"],
)

everprof = os.path.join(config.everprof_build, "bin", "everprof")
folder = os.path.join(config.everprof_build, f"lib/everprof/llvm-{config.llvm_major}")

RELEASED = "4bc4074"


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
    ("%cflags-thread-pgo", flags("--compile", "--counters", "thread", "--mode", "pgo")),
    ("%cflags-thread", flags("--compile", "--counters", "thread")),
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
    ("%released", RELEASED),
    ("%root", config.everprof_source),
    ("%llvm-dir", config.llvm_dir),
    ("%raw", str(config.raw_version)),
    ("%python", sys.executable),
]

# These say what an LLVM can do. Only CUDA depends on what is installed.
config.available_features.update(
    f"llvm-{major}-or-later" for major in range(15, config.llvm_major + 1)
)
# A copy of the sources alone, as in a tarball, has no earlier release to build.
find_release = ["git", "-C", config.everprof_source, "cat-file", "-e", RELEASED]
if subprocess.run(find_release, capture_output=True).returncode == 0:
    config.available_features.add("git-history")
if shutil.which("nvcc"):
    config.available_features.add("nvcc")
