"""One large module under many threads and forked workers."""

import shutil
from itertools import product

from harness import HERE, Setup, bytes_on_disk, measure, print_table
from startup import compared_variants, make_library

FUNCTIONS, NAME_SIZE = 200_000, 400  # A million counters, in a profile of 97 MB.
CALLS = 1_000_000  # Enough for a thread to earn a lane.


def run(setup: Setup) -> None:
    writers, library = setup.work / "writers", setup.work / "large.so"
    folder = setup.work / "large-profile"
    measure([setup.llvm_bin / "clang", "-O2", HERE / "writers.c", "-pthread", "-o", writers])
    rows = [["", "", "seconds", "disk, MB", "memory, MB", "mappings"]]
    for variant in compared_variants(setup):
        library.write_bytes(make_library(setup, variant, FUNCTIONS, NAME_SIZE))
        for kind, count in product(("threads", "workers"), (1, 32, 320)):
            folder.mkdir()
            command = [str(writers), kind, str(count), str(CALLS), str(library)]
            seconds, mappings, kilobytes = measure(command, folder / variant.pattern).output.split()
            disk = bytes_on_disk(folder)
            shutil.rmtree(folder)
            figures = [f"{float(seconds):.2f}", f"{disk >> 20}", f"{int(kilobytes) >> 10}"]
            rows.append([variant.name, f"{count} {kind}", *figures, mappings])
    print_table(f"A module of {FUNCTIONS:,} functions, called {CALLS:,} times by each", rows)
