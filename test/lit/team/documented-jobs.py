"""Runs the commands of the jobs in the manual, on a patch.

RUN: shapes && git update-ref refs/remotes/origin/main HEAD
RUN: sed -i 's/side . side/& + 0/; s/return 0/return 1/' src/shapes.c
RUN: /usr/bin/python3 %s %root/docs/ci.md %build
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

page, prefix = Path(sys.argv[1]).read_text(), sys.argv[2]
github, gitlab = map(yaml.safe_load, re.findall(r"(?s)```yaml\n(.*?)```", page))
Path("CMakeLists.txt").write_text(
    "cmake_minimum_required(VERSION 3.20)\nproject(shapes C)\nenable_testing()\n"
    "add_executable(shapes app/main.c src/shapes.c)\nadd_test(NAME one COMMAND shapes square)\n"
)
os.environ.update(
    GIT_CONFIG_GLOBAL=os.path.abspath("git-config"),
    GITHUB_BASE_REF="main",
    GITHUB_STEP_SUMMARY="summary.md",
    # In a pipeline of merged results, the second is older than the work of others.
    CI_MERGE_REQUEST_TARGET_BRANCH_SHA="main",
    CI_MERGE_REQUEST_DIFF_BASE_SHA="older",
)


def run(commands):
    script = "\n".join(commands).replace("=/usr/", f"={prefix}/")
    return subprocess.check_output(["bash", "-ec", script], text=True)


run(step["run"] for step in github["jobs"]["coverage"]["steps"] if "run" in step)
assert "**50.00%** of the changed lines are covered" in Path("summary.md").read_text()
assert Path("coverage/index.html").exists()

job = gitlab["coverage"]
totals = re.findall(job["coverage"].strip("/"), run(job["script"]), re.MULTILINE)
assert totals == ["40.00"], totals
(part,) = Path().glob(job["artifacts"]["reports"]["coverage_report"]["path"])
assert "<coverage" in part.read_text()
