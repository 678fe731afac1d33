"""The XML has the shape of Cobertura's DTD and the numbers of our lcov, which genhtml reads.

RUN: shapes && mkdir src/deep && cp $INPUTS/lib.c src/deep/$'<&"\001\xff.h'
RUN: clang -c -fPIC -DNAME=odd %cflags -x c src/deep/*.h -o odd.o
RUN: shapes odd.o && ./shapes square circle triangle
RUN: silent everprof report p --cobertura a.xml --lcov a.info && xmllint --noout a.xml
RUN: everprof report p --cobertura - --root src --sources src > b.xml
RUN: %python %s
RUN: everprof report p --lcov b.info --ignore deep | grep '16/20 .* 4/4 .* 12/16 .*TOTAL'
RUN: silent genhtml --branch-coverage b.info -o pages > output
RUN: grep -F '(16 of 20 lines)' output && grep -F '(4 of 4 functions)' output
RUN: grep -F '(12 of 16 branches)' output
"""

import collections
import os
import re
from pathlib import Path
from xml.etree import ElementTree

RATES = {"line-rate", "branch-rate", "complexity"}
COUNTS = {f"{a}-{b}" for a in ("lines", "branches") for b in ("covered", "valid")}
# For each element, its children and its attributes.
SHAPES = {
    "coverage": ("sources packages ", RATES | COUNTS | {"version", "timestamp"}),
    "sources": ("source ", set()),
    "source": ("", set()),
    "packages": ("(package )+", set()),
    "package": ("classes ", RATES | {"name"}),
    "classes": ("(class )+", set()),
    "class": ("methods lines ", RATES | {"name", "filename"}),
    "methods": ("(method )*", set()),
    "method": ("lines ", RATES | {"name", "signature"}),
    "lines": ("(line )*", set()),
    "line": ("", {"number", "hits"}),
}

top = ElementTree.parse("a.xml").getroot()
for element in top.iter():
    children, attributes = SHAPES[element.tag]
    if element.get("branch") == "true":
        attributes = attributes | {"branch", "condition-coverage"}
    assert re.fullmatch(children, "".join(f"{it.tag} " for it in element)), element
    assert set(element.attrib) == attributes, element.attrib

assert top.findtext("sources/source") == os.getcwd()
assert [it.get("name") for it in top.iter("package")] == ["app", "src", "src/deep"]
classes = {it.get("filename"): it for it in top.iter("class")}
assert list(classes) == ["app/main.c", "src/shapes.c", 'src/deep/<&"\ufffd\ufffd.h']

totals = collections.Counter()
for record in Path("a.info").read_text(errors="replace").split("end_of_record\n")[:-1]:
    name = os.path.relpath(re.match("SF:(.*)", record)[1]).replace("\1", "\ufffd")
    lines = classes[name].findall("lines/line")
    assert [(it.get("number"), it.get("hits")) for it in lines] == re.findall(
        r"\nDA:(\d+),(\d+)", record
    )
    for line in lines:
        taken = re.findall(rf"BRDA:{line.get('number')},.*,(.*)", record)
        hit = sum(it not in "-0" for it in taken)
        expected = f"{100 * hit // len(taken)}% ({hit}/{len(taken)})" if taken else None
        assert line.get("condition-coverage") == expected, line.attrib
    totals.update({key: int(value) for key, value in re.findall(r"(\w+[FH]):(\d+)\n", record)})
assert [int(top.get(it)) for it in sorted(COUNTS)] == [
    totals[it] for it in ("BRH", "BRF", "LH", "LF")
]
assert abs(float(top.get("line-rate")) - totals["LH"] / totals["LF"]) < 1e-9

methods = {it.get("name"): it.get("line-rate") for it in classes["src/shapes.c"].iter("method")}
assert methods == {"square": "1", "circle": "0.6", "triangle": "0.75"}
assert ElementTree.parse("b.xml").find(".//class").get("filename") == "shapes.c"
