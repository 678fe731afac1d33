"""A command under `everprof run` fares as it would alone.

RUN: %python %s '%cflags' %link
"""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

# It counts SIGTERMs until SIGRTMIN, which run passes on after those.
SOURCE = """\
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
static volatile int terms, done;
static void on(int number) {
  if (number == SIGTERM) {
    ++terms;
    write(1, "term\\n", 5);
  } else
    done = 1;
}
int main(void) {
  signal(SIGTERM, on);
  signal(SIGRTMIN, on);
  printf("%d\\n", getpid());
  fflush(stdout);
  while (!done)
    usleep(1000);
  return terms;
}
"""
Path("a.c").write_text(SOURCE)
subprocess.check_call(["clang", *shlex.split(sys.argv[1]), "a.c", *sys.argv[2:]])
signal.signal(signal.SIGINT, signal.default_int_handler)


def start(*options):
    """Returns the process of run, and the ID of its command."""
    run = subprocess.Popen(
        ["everprof", "run", *options, "./a.out"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    return run, int(run.stdout.readline())


def kill_by_name(group, number):
    subprocess.check_call(["pkill", f"-{number}", "-g", str(group), "-f", "everprof"])


for send in (os.kill, os.killpg, kill_by_name):
    run, _ = start("--test", "t")
    # While run is stopped, a second signal could not merge with the first.
    run.send_signal(signal.SIGSTOP)
    send(run.pid, int(signal.SIGTERM))
    if send != os.killpg:
        run.send_signal(signal.SIGCONT)
    assert run.stdout.readline() == b"term\n"
    run.send_signal(signal.SIGCONT)
    run.send_signal(signal.SIGRTMIN)
    assert run.wait() == 1, (send, run.returncode)

# If run is killed, the command is too, and so the pipe closes.
run, _ = start("--test", "t")
run.kill()
assert run.communicate(timeout=60)[0] == b""

# Ctrl-C has ended the reader too.
run, _ = start("--lcov", "a.info", "--html", "pages", "--json", "-")
run.stdout.close()
os.killpg(run.pid, signal.SIGINT)
assert run.wait() == 128 + signal.SIGINT, run.returncode
assert "FNDA:1,main" in Path("a.info").read_text() and Path("pages/index.html").exists()

Path("script").write_text("exit 7\n")
Path("script").chmod(0o755)
assert subprocess.call(["everprof", "run", "--test", "t", "./script"]) == 7


def ignore_children():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])


def state(*wrapper):
    look = ["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"]
    return subprocess.check_output([*wrapper, *look], preexec_fn=ignore_children, timeout=60)


assert state() == state("everprof", "run", "--test", "t", "--")
