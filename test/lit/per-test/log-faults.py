"""
RUN: make-steps && everprof run --dir p -- ./steps begin a call 1 begin b call 2 end
RUN: everprof check p | grep 'test-log: ok' && %python %s

A log that a kill has cut short gives what is missing to the test that was running. Damage is
named, and then every test is chosen. No total ever changes.
"""

import subprocess
from pathlib import Path

(log,) = Path("p").rglob("test-log")
whole = log.read_bytes()


def everprof(*words):
    return subprocess.run(["everprof", *words], capture_output=True, text=True)


totals, answers = everprof("report", "p").stdout, []
for size in range(len(whole), 35, -7):
    log.write_bytes(whole[:size])
    result = everprof("which", "p", "parts.c:3")
    answers += [result.stdout] if result.stdout not in answers else []
    assert result.returncode == 0 or "no test has been recorded" in result.stderr, result
assert answers == ["b\n", "a\n", ""], answers

for at in range(0, len(whole), 11):
    log.write_bytes(whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :])
    result = everprof("which", "p", "parts.c:3", "--format", "gtest")
    assert result.returncode and "test-log" in result.stderr and result.stdout == "*\n", (
        at,
        result,
    )
    assert everprof("check", "p").returncode == 1
assert everprof("report", "p").stdout == totals
