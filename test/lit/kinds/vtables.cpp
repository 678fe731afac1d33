// REQUIRES: llvm-19-or-later
//
// Vtable profiles survive a kill, and add up over runs at different addresses.
//
// RUN: flags='-O2 -mllvm -enable-vtable-value-profiling'
// RUN: clang++ $flags -fprofile-generate %s -o stock && LLVM_PROFILE_FILE=s/x ./stock
// RUN: clang++ $flags %cflags-pgo %s %link -o main
// RUN: killed ./main kill && killed ./main kill
// RUN: values --keep-vtable-symbols s/x s/x > expected
// RUN: values --keep-vtable-symbols p/* | diff expected -
// RUN: FileCheck %s < expected
// CHECK: 2.0 _ZTV4Left 6
// CHECK: 2.0 _ZTV5Right 10

#include <csignal>

struct Other {
  virtual int other() { return 0; }
};

struct Base {
  virtual int value() = 0;
};

struct Left : Base {
  int value() override { return 1; }
};

// Its Base points into the middle of the vtable.
struct Right : Other, Base {
  int value() override { return 2; }
};

__attribute__((noinline)) int call(Base &Object) { return Object.value(); }

int main(int Argc, char **) {
  Left L;
  Right R;
  int Sum = 0;
  for (int I = 0; I < 8; ++I)
    Sum += I < 3 ? call(L) : call(R);
  return Argc > 1 ? std::raise(SIGKILL) : Sum != 13;
}
