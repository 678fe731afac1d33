"""Random programs tally their own entries and branches, and are killed, fork, exit or jump.

The entry counts and the weights that clang then gets must be that tally.

RUN: %python %s
"""

import random
import re
import shlex
import struct
import subprocess
from pathlib import Path

FUNCTIONS = 6
ENDINGS = {
    "kill": "raise(SIGKILL)",
    "fork": "if (fork()) wait(NULL)",
    "exit": "exit(0)",
    "jump": "longjmp(start, 1)",
    "none": "",
}
SUPPORT = """
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
static long *tallies, steps;
static const char *ending;
static jmp_buf start;
void f0(void);
void tally(int place) {
  ++tallies[place];
  if (--steps) return;
  ENDINGS
}
int pick(int limit) { return rand() % limit; }
int main(int argc, char **argv) {
  tallies = mmap(0, 8192, PROT_WRITE, MAP_SHARED, open("tallies", O_RDWR), 0);
  ending = argv[1];
  srand(steps = atoi(argv[2]));
  if (!setjmp(start))
    for (int i = 0; i < 8; ++i) f0();
}
""".replace(
    "ENDINGS",
    "".join(f'if (!strcmp(ending, "{name}")) {{ {code}; }}' for name, code in ENDINGS.items()),
)


def make_program(rng):
    places = iter(range(FUNCTIONS, 1024))

    def arm(function, depth):
        return f"{{ tally({next(places)}); {statements(function, depth + 1)} }}"

    def statements(function, depth):
        text = ""
        for _ in range(rng.randrange(3) + (depth == 0) if depth < 3 else 0):
            kind = rng.choice(["if", "never", "chain", "while", "switch", "call"])
            if kind == "call" and function + 1 < FUNCTIONS:
                text += f"f{rng.randrange(function + 1, FUNCTIONS)}();"
            elif kind in ("if", "never"):
                test = "pick(2)" if kind == "if" else f"pick(2) {rng.choice('<>')} 5"
                text += f"if ({test}) {arm(function, depth)} else {arm(function, depth)}"
            elif kind == "chain":
                text += f"{{ int n = pick(9); if (n < 4) {arm(function, depth)} "
                text += f"else if (n & 1) {arm(function, depth)} else {arm(function, depth)} }}"
            elif kind == "while":
                text += f"while (pick(2)) {arm(function, depth)} tally({next(places)});"
            else:
                cases = "".join(f"case {i}: {arm(function, depth)} break;" for i in (0, 1, 7))
                text += f"switch (pick(3)) {{ {cases} default: {arm(function, depth)} }}"
        return text

    functions = [
        f"__attribute__((noinline)) void f{i}(void) {{ tally({i}); {statements(i, 0)} }}\n"
        for i in reversed(range(FUNCTIONS))
    ]
    return "__attribute__((nomerge)) void tally(int); int pick(int);\n" + "".join(functions)


def run(command):
    return subprocess.run(shlex.split(command), check=True, capture_output=True, text=True)


def flags(options):
    return run(f"everprof flags {options}").stdout


def weights_in(ir):
    """The count that clang has for each place that is a function or the target of one branch."""
    nodes = {
        name: [int(n) for n in re.findall(r"i(?:32|64) (\d+)", text)]
        for name, text in re.findall(r"^(!\d+) = (.*)", ir, re.M)
    }
    found = {}
    for number, head, body in re.findall(r"^define [^\n]*@f(\d+)([^\n]*)(.*?)^}", ir, re.M | re.S):
        found[int(number)] = nodes[re.search(r"!prof (!\d+)", head)[1]][0]
        targets = dict(
            re.findall(r"^(\S+): +; preds = [^,\n]*\n.*@tally\(i32 \D*(\d+)", body, re.M)
        )
        for branch in re.findall(r"^  (?:br i1 |switch [^\]]*).*", body, re.M):
            labels = re.findall(r"label %([\w.]+)", branch)
            node = re.search(r"!prof (!\d+)", branch)
            for label, weight in zip(
                labels, nodes[node[1]] if node else [0] * len(labels), strict=True
            ):
                if label in targets:
                    found[int(targets[label])] = weight
    return found


Path("support.c").write_text(SUPPORT)
run("clang -c support.c")
training, link = flags("--compile --mode pgo"), flags("--link")
checked = 0
for seed in range(6):
    rng = random.Random(seed)
    Path("a.c").write_text(make_program(rng))
    run(f"clang -O2 {training} a.c support.o {link} -o main")
    for ending in ENDINGS:
        Path("tallies").write_bytes(bytes(8192))
        command = f"everprof run --profdata a.profdata -- ./main {ending} {rng.randrange(2, 30)}"
        subprocess.run(command.split(), capture_output=True)
        tallies = struct.unpack("1024q", Path("tallies").read_bytes())
        use = flags("--compile --profile-use a.profdata")
        ir = run(f"clang -O2 {use} -mllvm -print-before=pgo-icall-prom -c a.c").stderr
        found = weights_in(ir)
        wrong = {place: (it, tallies[place]) for place, it in found.items() if it != tallies[place]}
        assert not wrong, f"seed {seed}, {ending}: clang's count and the tally, by place: {wrong}"
        checked += len(found)
assert checked > 1000, checked
