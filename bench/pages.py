"""How long Chromium takes to show the HTML report of a very large project."""

import os
import tempfile
import time
from pathlib import Path

from harness import Setup, measure, print_table

SOURCES = 20_000
LINES = 100_000


def seconds_to_show(page: Path) -> float:
    """From the browser's start until it has saved a picture of the page."""
    switches = "headless disable-gpu no-first-run disable-background-networking log-level=3"
    switches += " disable-component-update" + " no-sandbox" * (os.geteuid() == 0)
    with tempfile.TemporaryDirectory() as folder:
        options = [*switches.split(), f"user-data-dir={folder}", f"screenshot={folder}/page.png"]
        start = time.monotonic()
        measure(["chromium", *(f"--{it}" for it in options), page.as_uri()])
        return time.monotonic() - start


def run(setup: Setup, repeats: int) -> None:
    folder = setup.work / "pages"
    headers = [folder / f"{i % 20}/{i}.h" for i in range(SOURCES)]
    for i, header in enumerate(headers):
        header.parent.mkdir(parents=True, exist_ok=True)
        header.write_text(f"void f{i}(void) {{}}\n")
    body = "(int n) {\n  if (n)\n    return 1;\n  return 0;\n}\n"
    (folder / "long.h").write_text("".join(f"int g{i}{body}" for i in range(LINES // 5)))
    text = "".join(f'#include "{header}"\n' for header in (*headers, "long.h"))
    text += "int main(void) {\n" + "".join(f"g{i}(0);" for i in range(LINES // 5)) + "}\n"
    (folder / "main.c").write_text(text)
    flags = setup.flags("--compile") + setup.flags("--link")
    measure([setup.llvm_bin / "clang", folder / "main.c", *flags, "-o", folder / "main"])
    measure([folder / "main"], folder / "a.profraw")
    writing = measure([setup.everprof, "report", folder / "a.profraw", "--html", folder / "html"])

    pages = {
        "A source of one line": Path(f"{folder}/html/coverage{headers[0]}.html"),
        f"The index of {SOURCES:,} sources": folder / "html/index.html",
        f"A source of {LINES:,} lines": Path(f"{folder}/html/coverage{folder}/long.h.html"),
    }
    rows = [["", "Seconds"], ["Writing the report, in CPU time", f"{writing.cpu_seconds:.1f}"]]
    for name, page in pages.items():
        rows.append([name, f"{min(seconds_to_show(page) for _ in range(repeats)):.1f}"])
    print_table("The HTML report in Chromium", rows)
