"""check and repair agree with llvm-profdata, on our profiles and on stock's.

RUN: make-libs "a b" %cflags-pgo %link $INPUTS/value_sites.c
RUN: make-libs c -fprofile-generate -Wl,--build-id $INPUTS/value_sites.c
RUN: LLVM_PROFILE_FILE=ours killed drive open a open b call a 3 call b 5 kill
RUN: LLVM_PROFILE_FILE=stock silent drive open_stock c call c 7
RUN: %python %s %raw
"""

import json
import os
import random
import resource
import struct
import subprocess
import sys
from pathlib import Path

from profiles import entry_counts

INPUT, OUTPUT = Path('in "it\'s" \u00fc\n.profraw'), 'out "it\'s" \u00fc.profraw'
OURS, STOCK = Path("ours").read_bytes(), Path("stock").read_bytes()
MAGIC = STOCK[:8]


def everprof(*arguments):
    def cap_memory():
        resource.setrlimit(resource.RLIMIT_AS, (50 << 20, 50 << 20))

    command = ["everprof", *arguments]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap_memory)


def check(data):
    if data is not None:
        INPUT.write_bytes(data)
    result = everprof("check", "--format", "json", INPUT)
    [file] = json.loads(result.stdout)["files"]
    assert file["path"] == str(INPUT) and not result.stderr
    assert result.returncode == (0 if file["ok"] else 1) and file["ok"] != bool(file["faults"])
    return file


def repaired(data):
    """The counts of a, b and c that repair saves."""
    INPUT.write_bytes(data)
    Path(OUTPUT).unlink(missing_ok=True)
    result = everprof("repair", INPUT, "-o", OUTPUT)
    assert INPUT.read_bytes() == data
    assert result.returncode == (0 if os.path.exists(OUTPUT) else 1), result
    counts = entry_counts([OUTPUT] if result.returncode == 0 else [])
    return [counts.get(name) for name in "abc"]


assert check(OURS)["whole_profiles"] == 2
assert check(STOCK)["raw_version"] == int(sys.argv[1])

# Cut anywhere, the profile is named with its place, and those around it are saved.
sections = []
for size in range(9, len(STOCK), 13):
    [fault] = check(OURS + STOCK[:size])["faults"]
    assert (fault["offset"], fault["cut_at"]) == (len(OURS), len(OURS) + size), fault
    assert size < fault["expected_end"] - len(OURS) <= len(STOCK), fault
    sections += [fault["section"]] * (fault["section"] not in sections)
    assert repaired(OURS + STOCK[:size] + STOCK) == [3, 5, 7], size
assert sections == ["header", "build IDs", "function records", "counters", "names", "value data"]

[fault] = check(OURS[:-8000])["faults"]
assert f"is cut at byte {len(OURS) - 8000} of {len(OURS)}, in the counters" in fault["message"]
assert repaired(OURS[:-8000]) == [3, None, None]
assert repaired(bytes(100) + STOCK + b"junk" + STOCK) == [None, None, 14]


def header(raw, records):
    words = {8: 11, 9: 14, 10: 16, 11: 19}[raw]
    return MAGIC + struct.pack(f"<{words - 1}Q", raw, 0, records, *[0] * (words - 4))


for data, text in [
    (b"", "is empty"),
    (b"hello", "is no raw profile"),
    (bytes(4096), "starts with zeros"),
    (Path("a.so").read_bytes(), "is an ELF file"),
    (MAGIC + struct.pack("<Q", 99) + bytes(200), "has raw version 99"),
    (header(10, 1 << 60), "sizes in its header that no file could have"),
    (header(8, 1 << 40), f"cut at byte 88 of {88 + (48 << 40)}, in the function records"),
    (header(9, 1), "cut at byte 112 of 176, in the function records"),
    (header(10, 1), "cut at byte 128 of 192, in the function records"),
    (header(11, 1), "cut at byte 152 of 224, in the function records"),
]:
    assert text in check(data)["faults"][0]["message"], text
    assert repaired(data) == [None] * 3

# A terabyte of holes takes neither long nor much memory.
INPUT.write_bytes(header(10, 1 << 33))
os.truncate(INPUT, 1 << 40)
assert check(None)["faults"][0]["section"] == "function records"

# Profiles that cannot share a file are parted.
other = header(9 if sys.argv[1] == "8" else 8, 0)
assert "in a file of PGO" in check(STOCK + other)["faults"][0]["message"]
assert repaired(STOCK + other) == [None, None, 7] and Path(OUTPUT + ".2").read_bytes() == other

os.link(INPUT, "twin")
result = everprof("repair", INPUT, "-o", "twin")
assert result.returncode == 2 and "never changed" in result.stderr
assert everprof("check", "missing", "stock").returncode == 2

# With one byte spoiled, what check passes, llvm-profdata reads.
rng = random.Random(1)
passed = 0
for _ in range(int(os.environ.get("EVERPROF_SEQUENCES", 100))):
    data = bytearray(STOCK)
    at = rng.randrange(len(data))
    data[at] ^= 1 << rng.randrange(8)
    if check(data)["ok"]:
        passed += 1
        command = ["llvm-profdata", "merge", INPUT, "-o", "merged"]
        result = subprocess.run(command, capture_output=True)
        assert result.returncode == 0, (at, result.stderr)
assert passed > 10
