"""What PGO and BOLT gain on examples/bolt, and how bolt-check scales."""

import os
import random
import statistics
import struct
import subprocess
from pathlib import Path

from harness import HERE, Setup, measure, output, print_table

EXAMPLE = HERE.parent / "examples" / "bolt"


def serve(server: Path, requests: Path) -> float:
    """The CPU time that the server takes to answer them all."""
    with (
        requests.open() as lines,
        subprocess.Popen([server], stdin=lines, stdout=subprocess.PIPE) as child,
    ):
        assert child.stdout
        for _ in requests.read_text().splitlines():
            assert child.stdout.readline()
        child.kill()
        usage = os.wait4(child.pid, 0)[2]
        child.returncode = 0
    return float(usage.ru_utime + usage.ru_stime)


def run_gain(setup: Setup, repeats: int) -> None:
    prefix, build = setup.everprof.parent.parent, setup.work / "bolt"
    output([EXAMPLE / "optimise", prefix, build])
    output(["cmake", build, "-DEVERPROF_PROFILE_USE=", "-DEVERPROF_MODE=none"])
    output(["cmake", "--build", build])
    requests = build / "requests"
    requests.write_text((EXAMPLE / "requests.txt").read_text() * 100)

    servers = {"-O3": "server", "PGO": "server.pgo", "PGO and BOLT": "server.bolt"}
    rounds = [[serve(build / name, requests) for name in servers.values()] for _ in range(repeats)]
    rows = [["Build", "Best time", "Median time"]]
    for i, name in enumerate(servers):
        best = min(times[i] for times in rounds) / min(times[0] for times in rounds)
        median = statistics.median(times[i] / times[0] for times in rounds)
        rows.append([name, f"{best:.2f}", f"{median:.2f}"])
    print_table("examples/bolt", rows)


def synthetic_page(rng: random.Random) -> bytes:
    """A function of 4 KiB with 16 stubs, all of which must be traced to its end."""
    words: list[int] = []
    for i in range(16):
        # cbz x0 past a stub, which leads to the same place.
        words += [0xB4000080, 0x90000010, 0x91000210 | (256 * i + 16) << 10, 0xD61F0200]
        for _ in range(59):
            add = 0x8B000000 | rng.randrange(16) << 16 | rng.randrange(16) << 5 | rng.randrange(16)
            tbz = 0x36000020 | rng.randrange(32) << 19 | rng.randrange(16)
            words.append(tbz if rng.random() < 0.2 else add)
        words.append(0xD503201F if i < 15 else 0xD65F03C0)  # nop, or ret
    return struct.pack("<1024I", *words)


def run_check(setup: Setup) -> None:
    rng = random.Random(1)
    pages, source, binary = (setup.work / name for name in ("pages", "text.s", "text"))
    pages.write_bytes(b"".join(synthetic_page(rng) for _ in range(256)))
    rows = [["Text, MB", "Stubs", "Seconds"]]
    for megabytes in (10, 100):
        names = (f".set f{i}, _start + {4096 * i}\n" for i in range(1, megabytes * 256))
        text = f'.incbin "{pages}"\n' * megabytes
        source.write_text(".balign 4096\n.globl _start\n_start:\n" + text + "".join(names))
        link = ["--target=aarch64-linux-gnu", "-fuse-ld=lld", "-nostdlib", "-static"]
        output([setup.llvm_bin / "clang", *link, source, "-o", binary])
        run = measure([setup.everprof, "bolt-check", binary])
        stubs = megabytes * 256 * 16
        assert f"{stubs} stubs: 0 unsafe, 0 undecided" in run.output, run.output
        rows.append([str(megabytes), f"{stubs:,}", f"{run.cpu_seconds:.2f}"])
    print_table("bolt-check", rows)
