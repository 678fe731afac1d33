"""A line's tests are those whose own reports show it as run.

RUN: %python %s '%cflags' '%cflags-derived' '%cflags-hit' -- %link
"""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

SOURCE = """\
#include <cstdlib>
#define CHECK(x) \\
  if (!(x))      \\
    return -1
template <int N> int pick(int x) {
  if constexpr (N)
    return x > 3 ? x
                 : N;
  CHECK(x % 3);
  return 0;
}
int work(int x) {
  auto later = [&] {
    if (x & 4)
      return 1;
    return 2;
  };
  if (x & 1) return pick<0>(x); else x += 2;
  CHECK(x != 8);
  switch (x % 6) {
  case 0:
    return later();
  case 2:
    throw x;
  }
  return x & 8 && x & 16 ? pick<1>(x) : 0;
}
int main(int count, char **arguments) {
  for (int i = 1; i < count; ++i)
    try {
      if (work(atoi(arguments[i])) == 1)
        exit(0);
    } catch (int) {
      continue;
    }
}
"""


def everprof(*arguments):
    return subprocess.check_output(["everprof", *arguments], text=True, stderr=subprocess.DEVNULL)


def tests_on_page(folder):
    page = next(Path(folder).rglob("a.cpp.html")).read_text()
    data = json.loads(re.search(r'<script class="tests"[^>]*>(.*)</script>', page)[1])
    return {
        int(line): [data["names"][it] for it in data["lists"][int(index)]["shown"]]
        for line, index in re.findall(r"<p id=L(\d+).*data-tests=(\d+)", page)
    }


Path("a.cpp").write_text(SOURCE)
rng = random.Random(1)
end = sys.argv.index("--")
for kind, flags in enumerate(sys.argv[1:end]):
    subprocess.check_call(["clang++", "-std=c++17", *flags.split(), "a.cpp", *sys.argv[end + 1 :]])
    expected = {}
    for name in (f"t{it:02}" for it in range(12)):
        command = ["./a.out", *(str(rng.randrange(32)) for _ in range(rng.randrange(3)))]
        everprof("run", "--dir", f"d{kind}", "--test", name, "--", *command)
        alone = everprof("run", "--lcov", "-", "--", *command)
        for line in re.findall(r"\nDA:(\d+),[1-9]", alone):
            expected.setdefault(int(line), []).append(name)
    assert len({tuple(it) for it in expected.values()}) > 6, expected
    everprof("report", f"d{kind}", "--html", "pages")
    assert tests_on_page("pages") == expected, (flags, tests_on_page("pages"), expected)
    for line in list(expected)[::5]:
        assert everprof("which", f"d{kind}", f"a.cpp:{line}").split() == expected[line], line
