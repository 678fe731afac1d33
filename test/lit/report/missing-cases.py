"""
REQUIRES: llvm-19-or-later
RUN: %python %s

For random decisions, the cases that the HTML report asks for do cover their conditions: once the
program has run them, nothing is missing. A saved report asks for the same.
"""

import random
import re
import shlex
import subprocess
from pathlib import Path

DECISIONS = 40
rng = random.Random(1)


def everprof(*words):
    return subprocess.check_output(["everprof", *words], text=True)


def expression(first, count):
    if count == 1:
        return f"c[{first}] == 'T'"
    left = rng.randint(1, count - 1)
    operands = expression(first, left), expression(first + left, count - left)
    return f"({rng.choice([' && ', ' || ']).join(operands)})"


def random_case():
    return "".join(rng.choices("TF", k=7))


def asked_for(source):
    """Pairs of a decision's number and a case. Conditions that a case leaves open are random."""
    page, cases = everprof("report", source, "--html", "-"), []
    for line, note in re.findall(r"<p id=F0-L(\d+)(.*?)(?=<p id=)", page, re.DOTALL):
        for wish in re.findall(r"(?:a case|and one) with ((?:C\d&nbsp;\w+(?:, )?)+)", note):
            values = dict(re.findall(r"C(\d)&nbsp;(\w)", wish))
            cases.append((int(line) - 1, {int(k): v.upper() for k, v in values.items()}))
    return cases


def run(cases):
    words = [word for number, case in cases for word in (str(number), case)]
    everprof("run", "--dir", "p", "--summary", "summary.json", "--", "./a.out", *words)
    return re.search(r'"mcdc":{"covered":(\d+),"total":(\d+)', Path("summary.json").read_text())


text = "".join(
    f"int f{i}(char *c) {{ return {expression(0, rng.randint(2, 7))}; }}\n"
    for i in range(DECISIONS)
)
text += f"int (*all[])(char *) = {{{', '.join(f'f{i}' for i in range(DECISIONS))}}};\n"
text += "int atoi(const char *);\nint main(int n, char **w) {\n"
Path("a.c").write_text(text + "  for (++w; *w; w += 2) all[atoi(*w)](w[1]);\n}\n")
flags = [shlex.split(everprof("flags", it, "--mcdc")) for it in ("--compile", "--link")]
subprocess.run(["clang", "a.c", *flags[0], *flags[1]], check=True)

before = run([(i, random_case()) for i in range(DECISIONS) for _ in range(1 + i % 3)])
assert int(before[1]) < int(before[2]) / 2
everprof("report", "p", "--save", "saved.db")
wishes = asked_for("p")
assert wishes == asked_for("saved.db")
after = run(
    (number, "".join(values.get(i + 1, it) for i, it in enumerate(random_case())))
    for number, values in wishes
)
assert after[1] == after[2], after[0]
