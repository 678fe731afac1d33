"""Makes some HTML reports in the current folder, and reads them from disk in a browser."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.common.by import By
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.support.wait import WebDriverWait

ODD = "</script><img src=x onerror=alert(1)> \"#?%41&amp;\n'ü.cpp"
HAS_MCDC = int(os.environ["LLVM_MAJOR"]) >= 18
SOURCES = {
    "src/main.cpp": """\
#include "deep/er/positive.h"
int odd(), partly(int); void many(int);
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
  return many(1), odd() + partly(1) + partly(0) - 1;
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
void many(int n) {
  SIX(n > 0);
  /* if this were code,
     "it" would be coloured */ n = 'a' + 42;
}
""",
    "src/deep/er/positive.h": """\
#define POSITIVE(x) ((x) > 0)
inline int one() { return 1; }
#define TWO(c) if (c) one(); if (c) one()
#define SIX(c) TWO(c); TWO(c); TWO(c)
""",
    f"src/{ODD}": "int odd() { return 0; }\n",
}


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def write(sources):
    for path, text in sources.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)


def build(name, sources, *options):
    write(sources)
    flags = [shlex.split(output_of("everprof", "flags", it)) for it in ("--compile", "--link")]
    units = [path for path in sources if path.endswith(".cpp")]
    output_of("clang++", *flags[0], *units, *options, *flags[1], "-o", name)


def make_small_reports():
    build("small", SOURCES, *["-fcoverage-mcdc"] * HAS_MCDC)
    output_of("everprof", "run", "--html", "small-pages", "--", "./small")
    Path("one.html").write_text(output_of("everprof", "report", "--html", "-"))
    for test in ("plain", ODD.replace("\n", "")):
        output_of("everprof", "run", "--dir", "named", "--test", test, "--", "./small")
    output_of("everprof", "report", "named", "--html", "named-pages")


def make_team_report():
    """Of a library and a program that is killed, with a patch and a baseline."""
    gap = "//\n" * 80
    library = f"int old(int n) {{\n  return n;\n}}\n{gap}int work(int n) {{\n  int sum = n;\n"
    ending = f"  return sum;\n}}\n{gap}int dead() {{\n  return 1;\n}}\n"
    main = "#include <signal.h>\nint old(int), work(int);\nint main(int count, char **) {\n"
    main += "  if (count > 1)\n    old(1);\n  work(1);\n  raise(SIGKILL);\n}\n"
    write({"team/lib/work.cpp": library + ending, "team/main.cpp": main})
    git = ["git", "-c", "user.name=test", "-c", "user.email=test"]
    Path(".gitignore").write_text("/*\n!/team/\n")
    for words in ("init -q", "add team", "commit -q --no-gpg-sign -m first"):
        output_of(*git, *words.split())
    added = "  if (n > 5) {\n    ++sum;\n    ++sum;\n  }\n  ++sum;\n  if (n > 6)\n    --sum;\n"
    for change, options in (
        ("", "--save base.db -- ./team.exe old"),
        (added, "--diff HEAD --baseline base.db --html team-pages -- ./team.exe"),
    ):
        build("libwork.so", {"team/lib/work.cpp": library + change + ending}, "-shared", "-fPIC")
        build("team.exe", {"team/main.cpp": main}, "./libwork.so")
        write({"team/new.cpp": "int fresh() {\n  return 2;\n}\n"} if change else {})
        subprocess.run(["everprof", "run", *options.split()], capture_output=True)


def make_large_report():
    many = {f"many/{i // 500}/{i}.h": f"inline void f{i}() {{}}\n" for i in range(1000)}
    lines = [f'#include "{i // 500}/{i}.h"' for i in range(1000)] + ["int main() {}"]
    lines += ["// A comment that is long enough to wrap. " * 5] * 20000 + ["void last() {}"]
    build("large", many | {"many/long.cpp": "\n".join(lines)})
    output_of("everprof", "run", "--html", "large-pages", "--", "./large")


def start_chromium():
    global browser
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    switches = "headless disable-gpu disable-quic no-first-run disable-background-networking "
    switches += "disable-component-update disable-sync window-size=1200,800"
    for switch in switches.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{switch}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    browser = webdriver.Chrome(options=options, service=ChromeService(shutil.which("chromedriver")))
    return browser


def start_firefox():
    global browser
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    for switch in ("--headless", "--width=1200", "--height=800"):
        options.add_argument(switch)
    options.set_preference("network.dns.disabled", True)
    service = FirefoxService(shutil.which("geckodriver"), env=os.environ | {"HOME": os.getcwd()})
    browser = webdriver.Firefox(options=options, service=service)
    return browser


def wait_for(condition):
    return WebDriverWait(browser, 30, 0.05).until(lambda _: condition())


def visit(path):
    """In a new tab, which has nothing stored."""
    old = browser.current_window_handle
    browser.switch_to.new_window("tab")
    new = browser.current_window_handle
    browser.switch_to.window(old)
    browser.close()
    browser.switch_to.window(new)
    name, mark, place = path.partition("#")
    browser.get(Path(name).resolve().as_uri() + mark + place)


def visit_source(path, report="small-pages", place=""):
    visit(f"{report}/coverage{Path.cwd()}/{path}.html{place}")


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
    target = next(it for it in candidates if text in it.get_attribute("textContent"))
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", target)
    target.click()


def press(keys):
    browser.switch_to.active_element.send_keys(keys)


def style(selector, name, pseudo=None):
    script = "return getComputedStyle(document.querySelector(arguments[0]), arguments[1])"
    return browser.execute_script(f"{script}.{name}", selector, pseudo)


def stops(keys):
    """The line that each key leads to."""
    lines = []
    for key in keys:
        press(key)
        lines.append(find(":target").get_attribute("id"))
    return lines


def top_of(selector):
    return browser.execute_script(
        "return document.querySelector(arguments[0]).getBoundingClientRect().top", selector
    )


def is_in_view(selector):
    script = """const box = document.querySelector(arguments[0])?.getBoundingClientRect();
        return box && box.top >= 0 && box.bottom <= innerHeight"""
    return browser.execute_script(script, selector)
