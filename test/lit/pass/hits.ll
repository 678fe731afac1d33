; A hit is stored only if it is new. Two share a test, unless the program could end
; between them.
;
; RUN: run() { %opt -passes=everprof,verify -everprof-counters=hit-direct -everprof-bolt-safe -S "$@"; }
; RUN: run %s -o once.ll && FileCheck %s < once.ll
; RUN: run < once.ll | grep -c "is_new.* = " | grep -x 3
;
; That is the form for BOLT and for AArch64. The usual one is assembly.
;
; RUN: %opt -passes=everprof,verify -everprof-counters=hit-direct -S %s | grep -c 'asm.*cmpb.*movb' | grep -x 4
;
; RUN: grep -v '^@__llvm_profile_raw_version' %s > counts.ll
; RUN: { ! run counts.ll -o /dev/null; } 2>&1 | grep 'everprof: hit counters are for coverage'

target triple = "x86_64-unknown-linux-gnu"

@__llvm_profile_raw_version = hidden constant i64 u0x100000000000000a
@a = private global i8 -1, section "__llvm_prf_cnts"
@b = private global i8 -1, section "__llvm_prf_cnts"

; CHECK-LABEL: define void @together(
; CHECK:         load i8, ptr @a
; CHECK-NEXT:    load i8, ptr @b
; CHECK:         br i1 %is_new, label %[[RARE:.*]], label {{.*}}, !prof
; CHECK:       [[RARE]]:
; CHECK-NEXT:    store volatile i8 0, ptr @a
; CHECK-NEXT:    store volatile i8 0, ptr @b
define void @together() {
  store i8 0, ptr @a
  store i8 0, ptr @b
  ret void
}

; CHECK-LABEL: define void @apart(
; CHECK:         store volatile i8 0, ptr @a
; CHECK:         store i32 1, ptr %anywhere
; CHECK-NEXT:    load i8, ptr @b
define void @apart(ptr %anywhere) {
  store i8 0, ptr @a
  store i32 1, ptr %anywhere
  store i8 0, ptr @b
  ret void
}

; CHECK-LABEL: define void @ending(
; CHECK-NEXT:    store i8 0, ptr @a
define void @ending() {
  store i8 0, ptr @a
  unreachable
}
