"""The cost of loading modules, of a fork and of a new thread."""

import os
import shutil
import statistics
import struct
from collections.abc import Sequence
from pathlib import Path

from harness import HERE, Run, Setup, Variant, measure, print_table

COUNTERS_EACH = 5
MARK = 0x1122334455660000  # The first record's name hash; each copy gets its own.
HIT_TAG = 0x0E7E1175 << 32  # EP_HIT_HASH_TAG in runtime/abi.h


def make_library(setup: Setup, variant: Variant, functions: int, name_size: int = 12) -> bytes:
    """One real function, and the profile sections of many more.

    Start-up reads only those sections, and compiling two million functions is slow.
    """
    raw = int(next(f for f in setup.flags("--link") if "_raw" in f).rpartition("_raw")[2])
    pointers, size = {8: (2, 48), 11: (4, 72)}.get(raw, (3, 64))
    counters = COUNTERS_EACH * (1 if variant.has_bytes else 8)
    blank, tag = (0xFF, HIT_TAG) if variant.has_bytes else (0, 0)
    (setup.work / "f.c").write_text("void f(void) {}\n")
    (setup.work / "bulk.s").write_text(f"""
        .section .note.GNU-stack, "", %progbits
        .section __llvm_prf_cnts, "aw", %progbits
        .balign 8
        counters: .fill {counters * functions}, 1, {blank}
        .section __llvm_prf_names, "a", %progbits
        .zero {name_size * functions}
        .section __llvm_prf_data, "aw", %progbits
        .balign 8
        .set i, 0
        .rept {functions}
        .quad {MARK} + i, {tag} + i, counters + {counters} * i - . + 16
        .zero {8 * pointers}
        .long {COUNTERS_EACH}
        .zero {size - 28 - 8 * pointers}
        .set i, i + 1
        .endr
        """)
    bulk = setup.work / f"bulk-{functions}-{name_size}-{counters}.o"
    if not bulk.exists():
        measure(["as", setup.work / "bulk.s", "-o", bulk])
    library = setup.work / "library.so"
    flags = ["-O2", "-fPIC", "-shared", *variant.compile, *variant.link]
    measure([setup.llvm_bin / "clang", bulk, setup.work / "f.c", *flags, "-o", library])
    return library.read_bytes()


def make_libraries(setup: Setup, variant: Variant, count: int, functions: int) -> list[Path]:
    image = make_library(setup, variant, functions)
    folder = setup.work / f"libraries-{variant.name}".replace(" ", "-")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    paths = [folder / f"{i}.so" for i in range(count)]
    for i, path in enumerate(paths):
        path.write_bytes(image.replace(struct.pack("Q", MARK), struct.pack("Q", MARK - 1 - i), 1))
    return paths


def compared_variants(setup: Setup) -> list[Variant]:
    ours = ["bias", "thread", "hit"]
    named = {variant.name: variant for variant in setup.variants("coverage", ours)}
    return [named[name] for name in ("stock continuous", *ours)]


def median(runs: Sequence[Run]) -> float:
    return statistics.median(float(run.output.split()[0]) for run in runs)


def run(setup: Setup, repeats: int) -> None:
    loader = setup.work / "loader"
    measure([setup.llvm_bin / "clang", "-O2", HERE / "loader.c", "-pthread", "-o", loader])
    stock, bias, thread, hit = compared_variants(setup)
    one_file = Variant("thread, one file", thread.compile, thread.link, "all.profraw")
    # As in a child process, so that a repeat run adds to the one file too.
    os.environ["__LLVM_PROFILE_RT_INIT_ONCE"] = "1"

    def profile(variant: Variant) -> Path:
        folder = setup.work / "profiles" / variant.name
        folder.mkdir(parents=True, exist_ok=True)
        return folder / variant.pattern

    loading = [["", "", "first, ms", "repeat, ms", "peak MB", "first / stock", "repeat / stock"]]
    events = [["", "", "fork, ms", "thread, ms"]]
    for count, functions in ((1, 100), (200, 100), (2000, 100), (1, 200_000), (1, 2_000_000)):
        title = f"{count:,} x {functions:,} functions"
        variants = [stock, bias, thread, hit, *[one_file] * (count > 1)]
        libraries = {v: make_libraries(setup, v, count, functions) for v in variants}
        first: dict[Variant, list[Run]] = {v: [] for v in variants}
        again: dict[Variant, list[Run]] = {v: [] for v in variants}
        for _ in range(repeats):
            shutil.rmtree(setup.work / "profiles", ignore_errors=True)
            for runs in (first, again):
                for v in variants:
                    runs[v].append(measure([loader, "load", "1", *libraries[v]], profile(v)))

        for v in variants:
            figures = [f"{median(runs[v]) / 1000:.2f}" for runs in (first, again)]
            figures.append(f"{int(again[v][0].output.split()[1]) / 1024:.0f}")
            figures += [f"{median(runs[v]) / median(runs[stock]):.2f}" for runs in (first, again)]
            loading.append([title, v.name, *figures])
            if count <= 200 and functions <= 200_000:
                costs = [
                    measure([loader, event, "50", *libraries[v]], profile(v))
                    for event in ("fork", "thread")
                ]
                events.append([title, v.name, *(f"{median([c]) / 1000:.3f}" for c in costs)])
    print_table("Start-up", loading)
    print_table("A fork that exits, and a thread that calls each library", events)
