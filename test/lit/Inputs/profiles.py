"""Reads profiles through unmodified llvm-profdata."""

import re
import subprocess


def entry_counts(paths):
    """Maps each function to its first counter. Any complaint is a failure."""
    if not paths:
        return {}
    result = subprocess.run(
        ["llvm-profdata", "merge", "--text", "--num-threads=1", "-o", "-", *paths],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0 and not result.stderr, (paths, result.stderr)
    counts = {}
    record = r"(.*)\n# Func Hash:\n.*\n.*\n.*\n# Counter Values:\n(\d+)"
    for name, count in re.findall(record, result.stdout):
        counts[name] = counts.get(name, 0) + int(count)
    return counts
