// The condition of a macro's `do ... while (0)` has no code and no position of
// its own. It is reached when the body has ended, with all of its cleanups.
//
// Earlier versions do not count either side of a constant condition.
// REQUIRES: llvm-20-or-later
//
// RUN: for flags in -O0 "-O2 -g"; do rm -rf p; clang++ -std=c++20 $flags %cflags %s %link -o a && \
// RUN:   ./a && llvm-profdata merge p -o a.profdata && \
// RUN:   llvm-cov export -format=lcov -instr-profile=a.profdata a | FileCheck %s || exit; done

#include <coroutine>

static int total;

static void check(bool ok) {
  if (!ok)
    throw 1;
}

struct Guard {
  bool ok;
  ~Guard() noexcept(false) { check(ok); }
};

#define GUARDED(i)                                                             \
  do {                                                                         \
    Guard guard{(i) != 1};                                                     \
    if ((i) == 0)                                                              \
      return;                                                                  \
  } while (0)
// CHECK: BRDA:[[@LINE-1]],0,1,1{{$}}

static void guarded(int i) { GUARDED(i); }

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    static std::suspend_never initial_suspend() { return {}; }
    static std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

#define INNER()                                                                \
  do {                                                                         \
    co_await std::suspend_never();                                             \
  } while (0)
// CHECK: BRDA:[[@LINE-1]],0,1,3{{$}}

#define OUTER(i)                                                               \
  do {                                                                         \
    INNER();                                                                   \
    check((i) != 0);                                                           \
  } while (0)
// CHECK: BRDA:[[@LINE-1]],0,1,2{{$}}

static Task awaits(int i) { OUTER(i); }

int main() { // NOLINT(bugprone-exception-escape)
  for (int i = 0; i < 3; ++i) {
    awaits(i);
    try {
      guarded(i);
    } catch (int) {
      ++total;
    }
  }
}
