// Each way to reach a use of x16, and each reason that there is none.
//
// RUN: clang --target=aarch64-linux-gnu -march=armv8.3-a -fuse-ld=lld -nostdlib -static %s -o main
// RUN: ends-with 1 0 everprof bolt-check main | FileCheck %s --implicit-check-not=safe_
// RUN: ends-with 1 0 everprof bolt-check --format json main | %python -c 'import json, sys; \
// RUN:   found = json.load(sys.stdin); print(found["stubs"], len(found["clobbers"]), len(found["undecided"]))' | \
// RUN:   grep -x '24 13 2'
// RUN: llvm-strip main -o stripped && ends-with 1 0 everprof bolt-check stripped | grep 'is stripped'
//
// PLTs and the veneers of each linker raise no alarm.
//
// RUN: echo 'int puts(const char *); __attribute__((section(".far"))) void far(void) { puts(""); } \
// RUN:   int main(void) { far(); }' > far.c
// RUN: for options in '-fuse-ld=lld -pie' '-fuse-ld=bfd -no-pie' '-fuse-ld=lld -no-pie'; do \
// RUN:   clang --target=aarch64-linux-gnu $options far.c -Wl,--section-start=.far=0x20000000 -o far && \
// RUN:   llvm-objdump -d far | grep 'br.x16' && \
// RUN:   silent everprof bolt-check far | grep '0 unsafe, 0 undecided' || exit; done
// RUN: silent everprof bolt-check /usr/aarch64-linux-gnu/lib/libc.so.6 | grep '0 unsafe, 0 undecided'
//
// RUN: silent everprof bolt-check $(which drive) | grep 'not for AArch64'
// RUN: head -c 300 main > cut && for bad in missing cut %s; do ends-with 2 1 everprof bolt-check $bad || exit; done
// RUN: %python $INPUTS/spoil.py 30 main -- everprof bolt-check

.macro split name
.globl \name
\name:
  adrp x16, \name\().cold.0
  add x16, x16, :lo12:\name\().cold.0
  br x16
\name\().cold.0:
.endm

.macro case name, first, second=nop, third=nop
split \name
  \first
  \second
  \third
  ret
.endm

// CHECK: overwrite x16 while it is live
// CHECK-NEXT: as_source:
case as_source, "add x0, x1, x16"
// CHECK-NEXT: as_both:
case as_both, "add w16, w16, #1"
// CHECK-NEXT: as_base:
case as_base, "ldr x16, [x16]"
// CHECK-NEXT: as_index:
case as_index, "ldr x0, [x1, w16, uxtw #3]"
// CHECK-NEXT: stored:
case stored, "stp x0, x16, [sp, #-16]!"
// CHECK-NEXT: compared:
case compared, "cmp x16, #1"
// CHECK-NEXT: in_part:
case in_part, "movk x16, #1", "mov x0, x16"
// CHECK-NEXT: added_atomically:
case added_atomically, "ldadd x16, x0, [x1]"
// CHECK-NEXT: called:
case called, "blr x16"
// CHECK-NEXT: in_vector:
case in_vector, "fmov d0, x16"

// CHECK-NEXT: on_one_path:
split on_one_path
1:
  cbz x0, 2f
  tbnz x1, #3, 1b
  b.ne 3f
2:
  ret
3:
  b 4f
  mov x16, #0
4:
  cbz w16, 2b
  ret

// CHECK-NEXT: across_tls:
split across_tls
  ldr x1, [x0, #16]
  add x0, x0, #16
  blr x1
  mov x0, x16
  ret

// CHECK-NEXT: by_whole$address:
by_whole$address:
  movz x16, :abs_g3:1f
  movk x16, :abs_g2_nc:1f
  movk x16, :abs_g1_nc:1f
  movk x16, :abs_g0_nc:1f
  br x16
1:
  mov x0, x16
  ret
// CHECK: --skip-funcs=as_source,{{.*}},across_tls,by_whole\\\$address/.\*{{$}}

// CHECK: undecided
// CHECK-NEXT: jump_table:
case jump_table, "br x1", "mov x0, x16"
// CHECK-NEXT: no_instruction:
case no_instruction, ".inst 0x57ffffff"
// CHECK: --skip-funcs=jump_table,no_instruction

case safe_written, "mov w16, #1", "mov x0, x16"
case safe_second_of_pair, "ldp x0, x16, [sp]", "mov x0, x16"
case safe_old_value, "ldadd x0, x16, [x1]", "mov x0, x16"
case safe_status, "stxr w16, x0, [x1]", "mov x0, x16"
case safe_call, "bl as_source", "mov x0, x16"
case safe_trap, "brk #1", "mov x0, x16"
case safe_other_registers, "fadd d0, d16, d16", "add x0, x0, #16", "ldr x0, [x1, #16]"
case safe_never_reads, "br x1"
case safe_loop, "b ."

.globl _start
_start:
  ret
