"""Fails unless two exports of llvm-cov agree on each region of code and each branch."""

import json
import sys

CODE = 0


def counts(path):
    with open(path) as file:
        functions = json.load(file)["data"][0]["functions"]
    for function in functions:
        for line, column, _, _, count, _, _, kind in function["regions"]:
            if kind == CODE:
                yield function["name"], line, column, count
        for line, column, _, _, true, false, *_ in function["branches"]:
            yield function["name"], line, column, true, false


expected, actual = (list(counts(path)) for path in sys.argv[1:])
assert len(expected) > 1000
for pair in zip(expected, actual, strict=True):
    assert pair[0] == pair[1], pair
