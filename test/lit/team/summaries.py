"""SonarQube's XML and the JSON summary have the numbers of our lcov.

RUN: shapes && ./shapes square circle
RUN: ends-with 1 1 everprof report p --root . --lcov a.info --relative-paths \
RUN:   --sonarqube a.xml --summary a.json --fail-under-lines 99 > shown
RUN: %python %s
"""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

top, summary = ElementTree.parse("a.xml").getroot(), json.loads(Path("a.json").read_text())
assert (top.tag, top.attrib) == ("coverage", {"version": "1"})
records = Path("a.info").read_text().split("end_of_record\n")[:-1]
assert len(records) == 2
for record, element, entry in zip(records, top, summary["files"], strict=True):
    assert re.match("SF:(.*)", record)[1] == element.get("path") == entry["path"]
    expected = []
    for line, count in re.findall(r"\nDA:(\d+),(\d+)", record):
        expected.append({"lineNumber": line, "covered": str(count != "0").lower()})
        if taken := re.findall(rf"BRDA:{line},.*,(.*)", record):
            hit = sum(it not in "-0" for it in taken)
            expected[-1] |= {"branchesToCover": str(len(taken)), "coveredBranches": str(hit)}
    assert [it.attrib for it in element.iter("lineToCover")] == expected
    for key, prefix in (("lines", "L"), ("functions", "FN"), ("branches", "BR")):
        assert f"{prefix}F:{entry[key]['total']}\n{prefix}H:{entry[key]['covered']}\n" in record

lines = summary["totals"]["lines"]
shown = re.search(".*TOTAL", Path("shown").read_text())[0].split()
assert shown[:2] == [f"{lines['percent']:.2f}%", f"{lines['covered']}/{lines['total']}"]
assert summary["totals"]["mcdc"]["percent"] is None and summary["passed"] is False
assert [it["path"] for it in summary["modules"]] == ["libshapes.so", "shapes"]
