// A naked function has no instruction but its own, with any kind of counters.
//
// RUN: for target in x86_64 aarch64; do \
// RUN:   for flags in '%cflags' '%cflags-derived %relocation' '%cflags-bias -O2' \
// RUN:     '%cflags-pgo' '%cflags-pgo -O2'; do \
// RUN:     clang --target=$target-linux-gnu $flags -S %s -o - | FileCheck %s || exit; done; done
// CHECK-LABEL: {{^}}bare:
// CHECK-NOT:   {{^[[:blank:]]+[a-z]}}
// CHECK:       APP
//
// It is not counted, so a report must not have its lines.
//
// RUN: for flags in '%cflags' '%cflags-derived'; do rm -rf p && \
// RUN:   clang $flags %s %link -o a && ./a && expect-lines %s a && \
// RUN:   not grep bare lines.info || exit; done

__attribute__((naked)) void bare(void) { __asm__("ret"); }

int main(void) {
  bare(); // runs 1
}
