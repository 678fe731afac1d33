; Where a function looks up its thread's lane, and what becomes of its updates.
;
; RUN: run() { %opt -passes=everprof,verify -everprof-pin-loops=off -S "$@"; }
; RUN: run %s -o once.ll && FileCheck %s < once.ll
; RUN: run < once.ll | diff -I '^; ModuleID\|; preds' once.ll -
;
; For BOLT and on AArch64, updates stay atomic. On any other machine, they also
; stay in the module's lane.
;
; RUN: run %s -everprof-bolt-safe > bolt.ll && grep atomicrmw bolt.ll && not grep 'asm.*0xf0' bolt.ll
; RUN: sed s/x86_64-/aarch64-/ %s | run > arm.ll && grep atomicrmw arm.ll && not grep asm arm.ll
; RUN: grep 'call i64 @__everprof_find_lane' arm.ll
; RUN: sed s/x86_64-/riscv64-/ %s | run > other.ll && not grep '__everprof_find\|store i64' other.ll
; RUN: grep 'atomicrmw add ptr %%counter' other.ll

target triple = "x86_64-unknown-linux-gnu"

@counters = private global [1 x i64] zeroinitializer, section "__llvm_prf_cnts"

declare void @unknown()
declare void @reads() readonly
declare void @fail() noreturn

define internal void @stays(i1 %c) {
  br i1 %c, label %bad, label %good
bad:
  call void @fail()
  unreachable
good:
  ret void
}

define internal void @switches() {
  call void @unknown()
  ret void
}

; CHECK-LABEL: define void @calls(
; CHECK-NEXT:    asm {{.*}}@__everprof_count
; CHECK-NEXT:    call void @reads
; CHECK-NEXT:    call void @stays
; CHECK-NEXT:    asm {{.*}}0xf0; incq
; CHECK-NEXT:    call void @switches
; CHECK-NEXT:    call void @unknown
; CHECK-NEXT:    asm {{.*}}@__everprof_find
; CHECK-NEXT:    asm {{.*}}0xf0; addq {{.*}} i64 5)
; CHECK-NEXT:    call void @unknown
; CHECK-NEXT:    ret void
define void @calls(i1 %c) {
  %old = load i64, ptr @counters
  %new = add i64 %old, 1
  store i64 %new, ptr @counters
  call void @reads()
  call void @stays(i1 %c)
  atomicrmw add ptr @counters, i64 1 monotonic
  call void @switches()
  call void @unknown()
  atomicrmw add ptr @counters, i64 5 monotonic
  call void @unknown()
  ret void
}

; A loop with no call asks again only while it shares its lane.
;
; CHECK-LABEL: define void @spins(
; CHECK:         asm {{.*}}@__everprof_find
; CHECK:         = phi i64
; CHECK:         br i1 %is_shared, label %[[RARE:.*]], label %[[USUAL:.*]], !prof
; CHECK:       [[USUAL]]:
; CHECK-NEXT:    asm sideeffect "incq
; CHECK:       [[RARE]]:
; CHECK-NEXT:    asm {{.*}}@__everprof_count
define void @spins() {
entry:
  br label %loop
loop:
  atomicrmw add ptr @counters, i64 1 monotonic
  br label %loop
}

; CHECK-LABEL: define void @unoptimised(
; CHECK-NEXT:    asm {{.*}}@__everprof_count
; CHECK-NEXT:    asm {{.*}}@__everprof_count
define void @unoptimised() noinline optnone {
  atomicrmw add ptr @counters, i64 1 monotonic
  atomicrmw add ptr @counters, i64 1 monotonic
  ret void
}

; A resolver may run before its library has been relocated.
;
; CHECK-LABEL: define ptr @resolver(
; CHECK-NEXT:    call i64 @__everprof_find_lane()
@chosen = ifunc void (), ptr @resolver
define ptr @resolver() {
  atomicrmw add ptr @counters, i64 1 monotonic
  ret ptr @spins
}
