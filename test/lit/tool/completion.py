"""Presses Tab in a real bash.

RUN: git init -q -b trunk && git -c user.name=a -c user.email=a commit -q --allow-empty -m a
RUN: git branch 'x$(>ran)' && touch some-file
RUN: %python %s %build/share/bash-completion/completions/everprof && test ! -e ran
"""

import os
import pty
import re
import sys

CASES = {
    "bolt": "bolt-check ",
    "repo": "report ",
    "report --cob": "report --cobertura ",
    "run --fail-under-mc": "run --fail-under-mcdc ",
    "which --di": "which --diff ",
    "flags --baz": "flags --bazelrc ",
    "flags --counters th": "flags --counters thread ",
    "flags --linker=m": "flags --linker=mold ",
    "doctor --format j": "doctor --format json ",
    "report --diff tr": "report --diff trunk ",
    "report --diff x": r"report --diff x\$\(\>ran\) ",
    "report --lcov some": "report --lcov some-file ",
    "run -- make --cob": "run -- make --cob",
}

pid, terminal = pty.fork()
if not pid:
    os.execvpe("bash", ["bash", "--norc"], dict(os.environ, TERM="dumb", HISTFILE=os.devnull))


def wait_for(pattern):
    text = b""
    while not (found := re.search(pattern, text)):
        text += os.read(terminal, 4096)
    return found[1].decode()


# Control-T prints the line as it stands, and clears it.
show = r"""bind -x '"\C-t": echo "<<$READLINE_LINE>>"; READLINE_LINE='"""
os.write(terminal, f"source {sys.argv[1]}; {show}; PS1=$((6 * 7))ready\n".encode())
wait_for(rb"(42ready)")
for typed, expected in CASES.items():
    os.write(terminal, f"everprof {typed}\t\x14".encode())
    line = wait_for(rb"(?s)<<everprof ([^\r]*)>>.*42ready")
    assert line == expected, (typed, line)
os.write(terminal, b"exit\n")
os.waitpid(pid, 0)
