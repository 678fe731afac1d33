// doctor says how many functions stay derived, and why. That is no finding.

// RUN: lines() { clang -w -fPIC -shared %s "$@" %link -o a.so && \
// RUN:   silent everprof doctor a.so | sed -n '/lines:/,$p'; }
// RUN: lines %cflags | FileCheck %s --check-prefix=ALL
// RUN: lines %cflags -DLINE | FileCheck %s --check-prefix=ALL
// ALL: lines: 3 functions measured, 0 derived
// ALL-NEXT: 0 findings

// RUN: lines %plain | FileCheck %s --check-prefix=NOT-TRIED
// RUN: lines %cflags-derived | FileCheck %s --check-prefix=NOT-TRIED
// NOT-TRIED: lines: 0 functions measured, 3 derived
// NOT-TRIED-NEXT: 3 derived: built with --lines derived, an older everprof
// NOT-TRIED-NEXT: remedy: compile with the flags from

// RUN: piped() { clang -c -xc++ %cflags -DLINE - < %s -o piped.o && everprof doctor piped.o; }
// RUN: { lines %plain -fpass-plugin=%plugin && lines %cflags -DNODEBUG && \
// RUN:   lines %cflags -gno-column-info && piped && \
// RUN:   lines %cflags -Xclang -fopenmp; } | FileCheck %s
// CHECK: derived: the code does not say which line it comes from
// CHECK-NEXT: remedy: compile with the flags from
// CHECK: lines: 2 functions measured, 1 derived
// CHECK-NEXT: 1 derived: the code does not say which line it comes from
// CHECK-NEXT: remedy: {{.*}} nodebug
// CHECK: derived: the code gives lines but not columns
// CHECK-NEXT: remedy: remove -gno-column-info
// CHECK: lines: 2 functions measured, 1 derived
// CHECK-NEXT: 1 derived: the code comes from a macro or follows a #line
// CHECK-NEXT: remedy: compile from a file
// CHECK: lines: 3 functions measured, 1 derived
// CHECK-NEXT: 1 derived: a branch is in the code several times

// RUN: %if llvm-19-or-later %{ \
// RUN:   lines %cflags -mllvm -enable-single-byte-coverage | \
// RUN:   grep '3 derived: the counters are single bytes' %}

// An inline function that two objects have in different forms.
// RUN: clang -fPIC -c %cflags-derived -Dstraight=s -Duser=u %s -o derived.o
// RUN: lines %cflags derived.o | FileCheck %s --check-prefix=MIXED
// MIXED: lines: 2 functions measured, 3 derived
// MIXED: 1 mixed: both a measured form and another are here
// MIXED-NEXT: remedy: compile all files that share a function with the same
// RUN: everprof doctor --format json a.so | %python -m json.tool | \
// RUN:   FileCheck %s --check-prefix=JSON
// JSON: "lines": {
// JSON-NEXT: "measured": 2,
// JSON-NEXT: "derived": 3,
// JSON-NEXT: "mixed": 1,
// JSON-NEXT: "damaged": false,
// JSON: "reason": "not-tried",
// JSON-NEXT: "functions": 3,
// JSON: "reason": "mixed",
// JSON-NEXT: "functions": 1,
// JSON: "ok": true

// Objects, and Windows.
// RUN: clang -c %cflags %s -o elf.o
// RUN: msvc='--target x86_64-pc-windows-msvc'
// RUN: clang -c $(everprof flags --compile $msvc) %s -o coff.obj
// RUN: gnu='--target x86_64-w64-mingw32'
// RUN: mingw -shared $(everprof flags --compile $gnu) %s \
// RUN:   $(everprof flags --link $gnu) -o a.dll
// RUN: for file in elf.o coff.obj a.dll; do \
// RUN:   everprof doctor $file | grep '3 functions measured, 0 d' || exit; done

// There is nothing to say of PGO, and no way to tell of bitcode.
// RUN: clang -c %cflags-pgo %s -o pgo.o && clang -c -flto %cflags %s -o lto.o
// RUN: everprof doctor pgo.o lto.o | not grep lines
// RUN: everprof doctor --format json pgo.o | grep '"lines": *null'

// Damaged records are no finding either, and the whole ones count.
// RUN: lines %cflags && llvm-objcopy --dump-section __llvm_covfun=all a.so
// RUN: head -c -9 all > cut
// RUN: llvm-objcopy --update-section __llvm_covfun=cut a.so
// RUN: silent everprof doctor a.so | FileCheck %s --check-prefix=DAMAGED
// DAMAGED: 2 functions measured, 0 derived; other coverage records are damaged

static void (*volatile call)();

inline void never_used() { call(); }

// With no branch, its hash is 0, like that of a function that is never used.
void straight() {
  call();
  call();
}

inline int shared(int n) {
  if (n)
    call();
  return n;
}

#ifdef NODEBUG
__attribute__((nodebug))
#endif
int user(int n) {
#pragma omp parallel for simd if (simd : n)
  for (int i = 0; i < n; ++i)
    if (i)
      call();
#ifdef LINE
#line 1000 "grammar.y"
#endif
  if (shared(n))
    call();
  return n;
}
