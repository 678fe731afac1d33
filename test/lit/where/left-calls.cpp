// Calls that an exception, longjmp or exit has left are not listed.
//
// RUN: cp %s main.cpp
// RUN: for level in -O0 '-O2 -fno-optimize-sibling-calls'; do rm -rf p && \
// RUN:   clang++ $level %cflags main.cpp -pthread %link -o main && killed ./main && \
// RUN:   silent everprof where p | FileCheck %s --implicit-check-not='#' || exit; done
// RUN: everprof where p --all | grep -A1 '? main.cpp:.* in fail()' | grep 'throw 1;'
//
// Where the counts do not tell, that is said, and the rest comes first.
//
// RUN: rm -r p && killed ./main twice && everprof where p | FileCheck %s --check-prefix=DOUBT
//
// Hits show a call only if none on its line has finished.
//
// RUN: rm -r p && clang++ %cflags-hit main.cpp -pthread %link -o main && killed ./main
// RUN: everprof where p | FileCheck %s --check-prefix=HITS
// HITS: raise(SIGKILL);
// HITS: Hit counters show a call only if

#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <pthread.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

static std::jmp_buf landing;

static void fail() {
  for (;;)
    throw 1;
}

static void descend(int depth) {
  if (!depth)
    fail();
  descend(depth - 1);
}

struct Shape {
  virtual void draw() const { descend(3); }
};

// The library throws, so only the handler shows it.
static int parse(const char *text) { return std::stoi(text); }

static void attempt(const Shape &shape) {
  try {
    shape.draw();
  } catch (int) {
    getpid();
  }
  try {
    parse("x");
  } catch (...) {
    getpid();
  }
}

static void jump() { std::longjmp(landing, 1); }

static void jump_and_land() {
  if (!setjmp(landing))
    jump();
}

static void quit() { std::exit(0); }

static void *end_thread(void *) { pthread_exit(nullptr); }

static void start_others() {
  if (!fork())
    quit();
  wait(nullptr);
  pthread_t thread;
  pthread_create(&thread, nullptr, end_thread, nullptr);
  pthread_join(thread, nullptr);
}

// CHECK:      #0 main.cpp:[[#@LINE+7]] in Stopper::Stopper(bool)
// CHECK-NEXT: raise(SIGKILL);
struct Stopper {
  explicit Stopper(bool is_due) {
    if (!is_due)
      fail();
    // This call has no line after it.
    raise(SIGKILL);
  }
};

// CHECK-NEXT: #1 main.cpp:[[#@LINE+6]] in sink(int, bool){{$}}
// CHECK:      #2 main.cpp:[[#@LINE+3]] in sink(int, bool) (4 deep)
static void sink(int depth, bool is_due) {
  if (depth)
    sink(depth - 1, is_due);
  else
    Stopper stopper(is_due);
}

// DOUBT:      #0 main.cpp:{{.*}} in Stopper::Stopper(bool)
// DOUBT:      #{{.*}} ? main.cpp:{{.*}} in main
// DOUBT:      A call with a ? may have been left
// CHECK:      #3 main.cpp:[[#@LINE+15]] in main
// CHECK:      {{[0-9]+}} calls were left by an exception, longjmp or exit
int main(int count, char **) {
  for (int i = 0; i < 50; ++i) {
    attempt(Shape());
    jump_and_land();
  }
  start_others();
  try {
    if (count > 1)
      sink(0, false);
  } catch (int) {
    getpid();
  }
  try {
    sink(4, true);
  } catch (int) {
    return 1;
  }
}
