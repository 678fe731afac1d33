"""Runs a program, and ends it in each way."""

import array
import os
import signal
import subprocess

from .build import Failure, shown

EXITED, GAVE_UP, KILLED, CRASHED, ABORTED = range(10, 15)  # As in step.c.
AFTER_ERRORS = {0, GAVE_UP, ABORTED, -signal.SIGABRT}
# The statuses that each ending allows. With "error", step() only begins to return -1 at
# times. The program then throws, fails an assertion or abandons a coroutine by itself.
ENDINGS = {
    "none": {0},
    "kill": {KILLED, -signal.SIGKILL},
    "exit": {EXITED},
    "crash": {CRASHED, -signal.SIGSEGV},
    "longjmp": {0},
    "throw": AFTER_ERRORS,
    "fork": {0},
    "error": AFTER_ERRORS,
}


def is_possible(ending, target, cxx):
    return {"throw": cxx, "fork": not target.is_windows}.get(ending, True)


def run(target, folder, size, seed, ending, calls):
    """Runs once for each call number. Returns the tallies, which add up as the profile does."""
    tallies = folder / f"{ending}.tallies"
    tallies.write_bytes(bytes(4 * size))
    environment = dict(os.environ, LLVM_PROFILE_FILE=f"{ending}/%m.profraw")
    for call in calls:
        command = [*target.runner, "./program.exe", tallies.name, str(seed), ending, str(call)]
        result = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120
        )
        if result.returncode not in ENDINGS[ending] or "everprof" in result.stderr:
            raise Failure(f"{shown(command)}\nended with {result.returncode}:\n{result.stderr}")
    return array.array("I", tallies.read_bytes())
