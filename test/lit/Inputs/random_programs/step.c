// The uninstrumented part of a random program, in C or C++ as the program is.
//
// usage: PROGRAM TALLY_FILE SEED ENDING CALL_NUMBER

#include "prelude.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// flow.py and runs.py have these too.
enum { ALL_CALLS, CALLS_THAT_CAN_JUMP };
enum { EXITED = 10, GAVE_UP, KILLED, CRASHED, ABORTED, BROKEN };

unsigned *tally;
int objects;

static uint64_t state;
static const char *ending;
static long calls_left;
static bool has_errors;
static struct landing *innermost;

#ifdef _WIN32

#include <signal.h>
#include <windows.h>

static void die(int status) { TerminateProcess(GetCurrentProcess(), status); }

static void kill_self(void) { die(KILLED); }

static void fork_and_wait(void) { die(BROKEN); }

static void print_stack(void) { die(BROKEN); }

static void on_abort(int number) { die(ABORTED); }

static LONG WINAPI on_fault(EXCEPTION_POINTERS *fault) {
  if (fault->ExceptionRecord->ExceptionCode == EXCEPTION_ACCESS_VIOLATION)
    die(CRASHED);
  return EXCEPTION_CONTINUE_SEARCH;
}

static void *set_up(const char *path) {
  // Wine would start a debugger.
  AddVectoredExceptionHandler(1, on_fault);
  signal(SIGABRT, on_abort);
  HANDLE file = CreateFileA(path, GENERIC_READ | GENERIC_WRITE, 0, NULL,
                            OPEN_EXISTING, 0, NULL);
  HANDLE mapping = CreateFileMappingA(file, NULL, PAGE_READWRITE, 0, 0, NULL);
  return MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0);
}

#else

#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void kill_self(void) { raise(SIGKILL); }

static void print_stack(void) {
  void *addresses[256];
  for (int i = 0, count = backtrace(addresses, 256); i < count; ++i)
    printf("%p\n", addresses[i]);
  fflush(stdout);
}

/// Both sides go on, one after the other, and with different numbers.
static void fork_and_wait(void) {
  int status = 0;
  pid_t child = fork();
  if (child == 0)
    state = ~state;
  else if (child < 0 || waitpid(child, &status, 0) != child || status)
    _exit(BROKEN);
}

static void *set_up(const char *path) {
  struct rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  int file = open(path, O_RDWR);
  if (file < 0)
    return NULL;
  void *map = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE,
                   MAP_SHARED, file, 0);
  return map == MAP_FAILED ? NULL : map;
}

#endif

static bool ends_by(const char *name) { return strcmp(ending, name) == 0; }

static void end(void) {
  static int *volatile nowhere;
  has_errors = ends_by("error") || ends_by("throw");
  // The late one first has errors for a while, which the program may throw.
  if (ends_by("trace-late")) {
    has_errors = true;
    ending = "trace";
    calls_left = 40;
    return;
  }
  if (ends_by("trace"))
    print_stack();
  if (ends_by("kill") || ends_by("trace"))
    kill_self();
  if (ends_by("exit"))
    exit(EXITED);
  if (ends_by("crash"))
    *nowhere = 1; // NOLINT(clang-analyzer-core.NullDereference)
  if (ends_by("longjmp"))
    longjmp(innermost->buffer, 1);
  if (ends_by("fork"))
    fork_and_wait();
#ifdef __cplusplus
  if (ends_by("throw"))
    throw 1L;
#endif
}

static int next_random(void) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int)(state >> 40);
}

int step(int site) {
  bool can_jump = innermost && innermost->objects == objects;
  ++tally[site];
  ++tally[ALL_CALLS];
  tally[CALLS_THAT_CAN_JUMP] += can_jump;
  if ((can_jump || !ends_by("longjmp")) && --calls_left == 0)
    end();
  int result = has_errors && next_random() % 4 == 0 ? -1 : next_random();
  ++tally[site + 1 + (result & 1)];
  return result;
}

void give_up(void) { exit(GAVE_UP); }

void arm(struct landing *landing) {
  // An exception would leave it armed.
  if (!ends_by("none") && !ends_by("longjmp"))
    return;
  landing->outer = innermost;
  landing->objects = objects;
  innermost = landing;
}

void disarm(struct landing *landing) {
  if (innermost == landing)
    innermost = landing->outer;
}

int main(int argc, char **argv) {
  tally = argc == 5 ? (unsigned *)set_up(argv[1]) : NULL;
  if (!tally)
    return BROKEN;
  state = strtoull(argv[2], NULL, 10);
  ending = argv[3];
  calls_left = strtol(argv[4], NULL, 10);
  program(2);
  program(1);
  return 0;
}
