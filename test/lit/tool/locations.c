// The flags for measured lines make clang track lines and columns, and do
// nothing else that a user could see.

// RUN: msvc=$(everprof flags --compile --target x86_64-pc-windows-msvc)
// RUN: clang %cflags -S -emit-llvm %s -o - | FileCheck %s
// RUN: clang $msvc -S -emit-llvm %s -o - | FileCheck %s
// RUN: clang --driver-mode=cl -WX $msvc -c -Xclang -emit-llvm -Focl.ll -- %s
// RUN: FileCheck %s < cl.ll
// CHECK: emissionKind: NoDebug
// CHECK: !DILocation(line: {{[0-9]+}}, column:

// There is no remark, no file of remarks and no debug information, and -g
// still gives that.
// RUN: mkdir quiet && silent clang -O2 -Werror %cflags -c %s -o quiet/a.o
// RUN: test "$(ls quiet)" = a.o
// RUN: llvm-readelf -S quiet/a.o | not grep -e debug -e remarks
// RUN: clang -g %cflags -S -emit-llvm %s -o - | grep 'emissionKind: FullDebug'

// The user's own remarks stay as they are, whichever flags come first.
// RUN: remarks() { clang -O2 "$@" -c %s -o a.o 2>&1 && cat a.opt.yaml; }
// RUN: own='-Rpass=inline -Rpass-analysis=asm -foptimization-record-passes=inl'
// RUN: remarks $own %plain -fpass-plugin=%plugin > expected
// RUN: grep 'remark: .twice. inlined' expected && grep '^Pass: *inl' expected
// RUN: remarks $own %cflags | diff expected -
// RUN: remarks %cflags $own | diff expected -
// RUN: remarks %cflags -Rpass-missed=inline -fsave-optimization-record | \
// RUN:   grep 'remark: .* not .*inlined'

// Clang's tools edit the command line that they find in compile_commands.json.
// RUN: clang-tidy-19 %s -- %cflags

static int twice(int n) { return 2 * n; }

__attribute__((noinline)) int once(int n) { return n; }

int thrice(int n) { return twice(n) + once(n); }
