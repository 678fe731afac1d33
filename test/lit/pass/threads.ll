; With thread counters a function looks up its bias once, and an atomic update is
; plain unless the thread shares its lane. In a loop, that thread then asks again.
;
; RUN: run() { %opt -passes=everprof,verify -everprof-counters=thread -S "$@"; }
; RUN: run %s -o once.ll && FileCheck %s < once.ll
; RUN: run < once.ll | grep -c 'thread.id = ' | grep -x 1
;
; Updates that are not atomic could not be made exact.
;
; RUN: sed 's/%%old = atomicrmw .*/store i64 1, ptr @counters/' %s > plain.ll
; RUN: { ! run plain.ll -o /dev/null; } 2>&1 | grep 'everprof: thread counters are made from atomic ones'

target triple = "x86_64-unknown-linux-gnu"

@counters = private global [1 x i64] zeroinitializer, section "__llvm_prf_cnts"

; CHECK-LABEL: define void @counting(
; CHECK:         alloca
; CHECK:         br i1 %early, label %[[CLAIM:.*]], label
; CHECK:         %thread.id = load i32, ptr addrspace(257)
; CHECK:       [[CLAIM]]:
; CHECK-NEXT:    call {{.*}}@__everprof_claim_thread.cold()
; CHECK:         = phi i64
; CHECK:         %n = phi i64 [ 0, %entry ], [ %next, %loop ]
; CHECK:         br i1 %shared, label %[[RARE:.*]], label %[[USUAL:.*]], !prof
; CHECK:       [[RARE]]:
; CHECK:         atomicrmw add
; CHECK-NEXT:    call {{.*}}@__everprof_claim_thread.cold()
; CHECK:       [[USUAL]]:
; CHECK:         %count = load atomic i64, ptr %counter monotonic
; CHECK-NEXT:    add i64 %count, 5
; CHECK-NEXT:    store atomic i64
; CHECK:       loop:
; CHECK-NEXT:    = phi i64
; CHECK-NEXT:    %next = add
define void @counting() {
entry:
  %local = alloca i32
  br label %loop
loop:
  %n = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = atomicrmw add ptr @counters, i64 5 monotonic
  %next = add i64 %n, 1
  br label %loop
}

; CHECK-LABEL: define void @keeps_registers(
; CHECK-NEXT:    load i64, ptr @__llvm_profile_counter_bias
; CHECK:         atomicrmw add ptr %counter
define void @keeps_registers() "no_caller_saved_registers" {
  atomicrmw add ptr @counters, i64 1 monotonic
  ret void
}

; CHECK-LABEL: define void @coroutine(
; CHECK-NEXT:    load i64, ptr @__llvm_profile_counter_bias
; CHECK:         atomicrmw add ptr %counter
define void @coroutine() presplitcoroutine {
  atomicrmw add ptr @counters, i64 1 monotonic
  ret void
}

; No other object can put a wrapper of another convention in this one's place.
;
; CHECK:       define internal {{.*}}@__everprof_claim_thread.cold() #[[WRAPPER:[0-9]+]] {
; CHECK:       attributes #[[WRAPPER]] = {{.*}}"stackrealign"
