"""
RUN: %python %s

Cobertura fits GitLab, in parts if it must, and Markdown fits GitHub.
"""

import json
import shlex
import subprocess
from pathlib import Path
from xml.etree import ElementTree

GITLAB, SUMMARY, COMMENT = 10 << 20, 1 << 20, 65536
FUNCTION = "(int x) {\n  if (x > 1)\n    x++;\n" + "  x++;\n" * 6 + "}\n"


def everprof(*words):
    return subprocess.run(["everprof", *words], capture_output=True, text=True, check=True)


def build(sources, functions, folder):
    """Each function has 10 lines. None is emitted, so they compile quickly."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for i in range(sources):
        text = "".join(f"static inline void f{i}_{j}{FUNCTION}" for j in range(functions))
        Path(f"{folder}/{i}.h").write_text(text)
    includes = "".join(f'#include "{folder}/{i}.h"\n' for i in range(sources))
    Path("main.c").write_text(includes + "int main(void) {}\n")
    flags = [shlex.split(everprof("flags", it).stdout) for it in ("--compile", "--link")]
    subprocess.run(["clang", "-w", "main.c", *flags[0], *flags[1]], check=True)
    everprof("run", "--root", ".", "--summary", "summary.json", "--", "./a.out")
    return json.loads(Path("summary.json").read_text())["totals"]["lines"]["total"]


def lines_in(path):
    assert path.stat().st_size <= GITLAB, path
    top = ElementTree.parse(path).getroot()
    lines = len(top.findall("packages/package/classes/class/lines/line"))
    assert int(top.get("lines-valid")) == lines
    return lines


total = build(20, 1000, "medium")
assert total > 160_000 and not everprof("report", "--cobertura", "one.xml").stderr
assert lines_in(Path("one.xml")) == total

total = build(8000, 5, "/".join(["a-rather-long-name-for-a-folder"] * 5))
assert "put %n in its name" in everprof("report", "--cobertura", "one.xml").stderr
for number in range(1, 20):
    Path(f"part-{number}.xml").write_text("from an earlier report")
assert not everprof("report", "--cobertura", "part-%n.xml").stderr
parts = list(Path().glob("part-*.xml"))
assert len(parts) > 1 and sum(map(lines_in, parts)) == total

text = everprof("report", "--markdown", "-", "--uncovered").stdout
assert SUMMARY / 2 < len(text) <= SUMMARY and "GitHub has no room" in text and "**Total**" in text

build(60, 1, "/".join(["x" * 200] * 8))
text = everprof("report", "--markdown", "-").stdout
assert len(text) <= COMMENT and "more sources are not listed" in text
