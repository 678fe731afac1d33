"""The HTML report, read from disk by Chromium.

RUN: /usr/bin/python3 %s

That Python is the one that Debian installs selenium for.
"""

import os
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

ODD = "</script><img src=x onerror=alert(1)> \"#?%41&amp;\n'ü.cpp"
HAS_MCDC = int(os.environ["LLVM_MAJOR"]) >= 18
SOURCES = {
    "src/main.cpp": """\
#include "deep/er/positive.h"
int odd(), partly(int);
namespace space { template <class T> T never(T x) { return x; } }
int main(int count, char **) {
  if (count > 5) {
    space::never(1);
    // A comment does not end a stretch.
    space::never(2.0);
  }
  const char *text = "<b>&amp;</b>";
  for (int i = 0; i < 1234567; ++i)
    text += 0;
  return odd() + partly(1) + partly(0) - 1;
}
""",
    "src/deep/er/partly.cpp": """\
#include "positive.h"
int partly(int n) {
  int small = n < 9 ? 1 : n * 2;
  if (POSITIVE(n) && small == 1)
    return one();
  return 0;
}
""",
    "src/deep/er/positive.h": "#define POSITIVE(x) ((x) > 0)\ninline int one() { return 1; }\n",
    f"src/{ODD}": "int odd() { return 0; }\n",
}


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def build_and_run(name, sources, *options):
    for path, text in sources.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
    flags = [shlex.split(output_of("everprof", "flags", it)) for it in ("--compile", "--link")]
    units = [path for path in sources if path.endswith(".cpp")]
    output_of("clang++", *options, *flags[0], *units, *flags[1], "-o", name)
    output_of("everprof", "run", "--html", f"{name}-pages", "--", f"./{name}")


def setUpModule():
    global browser
    build_and_run("small", SOURCES, *["-fcoverage-mcdc"] * HAS_MCDC)
    Path("one.html").write_text(output_of("everprof", "report", "--html", "-"))
    for test in ("plain", ODD.replace("\n", "")):
        output_of("everprof", "run", "--dir", "named", "--test", test, "--", "./small")
    Path(".gitignore").write_text("partly.cpp\n")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test"]
    for words in ("init -q", "add .gitignore", "commit -q --no-gpg-sign -m first"):
        output_of(*git, *words.split())
    output_of("everprof", "report", "named", "--diff", "HEAD", "--html", "team-pages")
    many = {f"many/{i}.h": f"inline void f{i}() {{}}\n" for i in range(1000)}
    lines = [f'#include "{i}.h"' for i in range(1000)] + ["int main() {}"]
    lines += ["// A comment."] * 20000 + ["void last() {}"]
    build_and_run("large", many | {"many/long.cpp": "\n".join(lines)})

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    switches = "headless disable-gpu disable-quic no-first-run disable-background-networking "
    switches += "disable-component-update disable-sync window-size=1200,800"
    for switch in switches.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{switch}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    browser = webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver")))
    unittest.addModuleCleanup(browser.quit)


def visit(path):
    browser.get("about:blank")
    browser.get(Path(path).resolve().as_uri())


def visit_source(path, report="small-pages"):
    visit(f"{report}/coverage{Path.cwd()}/{path}.html")


def find(selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def texts(selector):
    """Those of the elements that are shown."""
    script = """return [...document.querySelectorAll(arguments[0])]
        .filter((it) => it.checkVisibility()).map((it) => it.textContent.trim())"""
    return browser.execute_script(script, selector)


def names():
    return texts("#sources td:first-child")


def click(text, within="#sources"):
    candidates = find(within).find_elements(By.CSS_SELECTOR, "a, button")
    next(it for it in candidates if text in it.get_attribute("textContent")).click()


def press(keys):
    browser.switch_to.active_element.send_keys(keys)


def style(selector, name, pseudo=None):
    script = "return getComputedStyle(document.querySelector(arguments[0]), arguments[1])"
    return browser.execute_script(f"{script}.{name}", selector, pseudo)


def is_in_view(selector):
    script = """const box = document.querySelector(arguments[0]).getBoundingClientRect();
        return box.top >= 0 && box.bottom <= innerHeight"""
    return browser.execute_script(script, selector)


class Pages(unittest.TestCase):
    def tearDown(self):
        """No script has failed, and nothing has been fetched in vain."""
        self.assertEqual(browser.get_log("browser"), [])

    def test_the_index_has_the_numbers_of_the_summary(self):
        summary = output_of("everprof", "run", "--", "./small").splitlines()[1].split()
        visit("small-pages/index.html")
        self.assertEqual(texts(".totals dd")[0].split(), summary[:2])
        self.assertEqual(texts("#modules td")[0], "small")
        self.assertEqual(texts("#modules td")[2:5], summary[:6:2])

    def test_a_folder_sums_its_sources_and_closes(self):
        visit("small-pages/index.html")
        self.assertEqual(names()[2:], ["deep/er/", "partly.cpp", "positive.h", "main.cpp"])
        self.assertEqual(texts("#sources td:nth-child(2)")[2:5], ["0 of 6", "0 of 5", "0 of 1"])
        click("deep/er/")
        self.assertEqual(names()[2:], ["deep/er/", "main.cpp"])
        press(Keys.ENTER)
        self.assertIn("partly.cpp", names())

    def test_sorting(self):
        visit("small-pages/index.html")
        click("Missed lines")
        self.assertEqual(names()[0], "main.cpp")
        click("Missed lines")
        self.assertEqual(names()[-1], "main.cpp")

    def test_search_and_links(self):
        visit("small-pages/index.html")
        press("/")
        press("CPP deep")
        self.assertEqual(names(), ["deep/er/partly.cpp"])
        click("partly.cpp")
        self.assertEqual(texts("h1"), ["Coverage / deep/er/partly.cpp"])
        click("Coverage", within="h1")
        self.assertIn("main.cpp", names())

    def test_names_and_code_stay_text(self):
        visit("small-pages/index.html")
        self.assertEqual("".join(names()[:2]), ODD)
        click("onerror")
        self.assertEqual(texts(".path"), [ODD])
        self.assertEqual(texts("img"), [])
        visit_source("src/main.cpp")
        self.assertEqual(texts("#L10 code"), ['const char *text = "<b>&amp;</b>";'])

    def test_counts_and_functions(self):
        visit_source("src/main.cpp")
        self.assertEqual(texts(".text p > b")[3:12], "1,1,0,,0,,1,1.2M,1.2M".split(","))
        self.assertEqual(find("#L12 b span").get_attribute("title"), "1234567")
        find("summary").click()
        never, main = texts(".functions td:last-child")
        self.assertRegex(never, r"^\w+ space::never<\w+>\(\w+\) 0 of 2 instantiations ran$")
        self.assertEqual(main, "main")

    def test_regions_branches_and_conditions(self):
        visit_source("src/deep/er/partly.cpp")
        self.assertEqual(texts("mark"), ["n * 2"])
        missed = ["Branch n < 9 was true 2×, never false"]
        missed += ["Branch small == 1 was true 1×, never false"]
        self.assertEqual(texts(".note")[:2], missed)
        if HAS_MCDC:
            verdicts = ["covered", "not shown to change the result"]
            self.assertEqual(texts(".note td:last-child")[:2], verdicts)
        find(".show-all").click()
        self.assertIn("Branch ((x) > 0) in POSITIVE was true 1×, false 1×", texts(".note"))

    def test_keys_go_to_uncovered_lines(self):
        visit_source("src/main.cpp")
        stops = []
        for key in "nnnnp":
            press(key)
            stops.append(find(":target").get_attribute("id"))
        self.assertEqual(stops, ["L3", "L5", "L6", "L3", "L6"])
        find("#L10 a").click()
        self.assertTrue(browser.current_url.endswith("#L10"))

    def test_light_and_dark_have_more_than_colour(self):
        visit_source("src/main.cpp")
        backgrounds = set()
        for scheme in ("light", "dark"):
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            backgrounds.add(style("body", "backgroundColor"))
        self.assertEqual(len(backgrounds), 2)
        signs = {style(f"{line} > b", "content", "::before") for line in ("#L4", "#L5", "#L6")}
        self.assertEqual(len(signs), 3)
        self.assertEqual(style("mark", "textDecorationLine"), "underline")

    def test_a_line_lists_its_tests(self):
        visit_source("src/main.cpp", "team-pages")
        self.assertEqual(texts("#L6 button"), [])
        click("2 tests", within="#L5")
        self.assertEqual(texts("#L5 + .tests li"), [ODD.replace("\n", ""), "plain"])
        click("2 tests", within="#L5")
        self.assertEqual(texts(".tests li"), [])

    def test_the_patch_leads_to_its_missed_lines(self):
        visit("team-pages/index.html")
        self.assertEqual(texts("#patch td:last-child"), ["", "", "3, 6-8"])
        click("6-8", within="#patch")
        self.assertTrue(is_in_view("#L6:target"))
        self.assertEqual(style("#L6 > a", "content", "::before"), '"+"')

    def test_one_page_has_everything(self):
        visit("one.html")
        click("main.cpp")
        self.assertTrue(is_in_view(":target .path"))
        self.assertEqual(texts(":target .path"), ["main.cpp"])

    def test_only_some_of_many_rows_exist(self):
        visit("large-pages/index.html")
        self.assertEqual(names()[198:], ["198.h", "199.h", "Show more (801 left)"])
        click("Show more")
        self.assertEqual(names()[-1], "Show more (601 left)")
        find("#search").send_keys("999")
        self.assertEqual(names(), ["999.h"])

    def test_the_end_of_a_long_source(self):
        visit_source("many/long.cpp", "large-pages")
        press("n")
        self.assertTrue(is_in_view("#L21002:target"))


if __name__ == "__main__":
    unittest.main()
