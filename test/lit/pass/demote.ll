; A PGO count that LLVM has just moved to a register goes back to memory.
;
; RUN: %opt -passes=everprof,verify -everprof-counters=direct -S %s | FileCheck %s
;
; Code that may have been optimised since is left as it is.
;
; RUN: grep -v '^declare.*instrprof' %s | %opt -passes=everprof,verify -everprof-counters=direct -S -o optimised.ll
; RUN: grep 'add i64 %%count, 1' optimised.ll && not grep 'store volatile' optimised.ll

target triple = "x86_64-unknown-linux-gnu"

; Bit 56 stands for PGO.
@__llvm_profile_raw_version = constant i64 u0x0100000000000008
@counter = private global i64 0, section "__llvm_prf_cnts"

declare void @llvm.instrprof.increment(ptr, i64, i32, i32)
declare i1 @wait()
declare i1 @compute(i64) readnone

; CHECK-LABEL: define void @waiting(
; CHECK: loop:
; CHECK-NEXT: [[OLD:%.*]] = load i64, ptr @counter
; CHECK-NEXT: [[NEW:%.*]] = add i64 [[OLD]], 1
; CHECK-NEXT: store volatile i64 [[NEW]], ptr @counter
; CHECK: exit:
; CHECK-NEXT: ret void
define void @waiting() {
entry:
  br label %loop
loop:
  %count = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %count, 1
  %more = call i1 @wait()
  br i1 %more, label %loop, label %exit
exit:
  %old = load i64, ptr @counter
  %new = add i64 %old, %next
  store i64 %new, ptr @counter
  ret void
}

; The inner loop is tight, so it keeps its register.
;
; CHECK-LABEL: define void @nest(
; CHECK: inner:
; CHECK-NEXT: %count = phi
; CHECK-NEXT: %next = add i64 %count, 1
; CHECK: latch:
; CHECK-NEXT: [[OLD:%.*]] = load i64, ptr @counter
; CHECK-NEXT: [[NEW:%.*]] = add i64 [[OLD]], %next
; CHECK-NEXT: store volatile i64 [[NEW]], ptr @counter
; CHECK: exit:
; CHECK-NEXT: ret void
define void @nest(i64 %n, i1 %again) {
entry:
  br label %outer
outer:
  %total = phi i64 [ 0, %entry ], [ %sum, %latch ]
  br label %inner
inner:
  %count = phi i64 [ 0, %outer ], [ %next, %inner ]
  %next = add i64 %count, 1
  %more = call i1 @compute(i64 %n)
  br i1 %more, label %inner, label %latch
latch:
  %sum = add i64 %total, %next
  br i1 %again, label %outer, label %exit
exit:
  %old = load i64, ptr @counter
  %new = add i64 %old, %sum
  store i64 %new, ptr @counter
  ret void
}

; The program has a use for this number, so it must stay.
;
; CHECK-LABEL: define i64 @shared(
; CHECK-NOT: volatile
; CHECK: ret i64 %next
define i64 @shared() {
entry:
  br label %loop
loop:
  %count = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %count, 1
  %more = call i1 @wait()
  br i1 %more, label %loop, label %exit
exit:
  %old = load i64, ptr @counter
  %new = add i64 %old, %next
  store i64 %new, ptr @counter
  ret i64 %next
}
