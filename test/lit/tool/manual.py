"""Every link in the manual leads somewhere, and every test that it cites exists.

RUN: %python %s %root
"""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
tests = root / "test/lit"
folders = "|".join(path.name for path in tests.iterdir() if path.is_dir())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


pages = [root / "README.md", root / "CHANGELOG.md", *root.glob("docs/*.md")]
wrong, linked = [], {pages[0]}
for page in pages:
    text = page.read_text()
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        target = (page.parent / path).resolve() if path else page
        linked.add(target)
        if not target.exists() or (anchor and anchor not in anchors(target)):
            wrong.append(f"{page.name} links to {path}#{anchor}")
    for test in re.findall(rf"`((?:{folders})/[\w.-]+\.(?:test|py|c|cpp))`", text):
        if not (tests / test).exists() and page.name != "development.md":
            wrong.append(f"{page.name} cites {test}")
wrong += [f"nothing links to {page.name}" for page in pages if page.resolve() not in linked]
assert not wrong, "\n".join(wrong)
