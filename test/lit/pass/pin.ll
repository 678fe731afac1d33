; Counter stores on a cycle become volatile; no others do.
;
; RUN: %opt -passes=everprof,verify -everprof-counters=bias -S %s | FileCheck %s
; RUN: %opt -passes=everprof,verify -everprof-counters=bias -everprof-pin-loops=off -S %s | not grep volatile

target triple = "x86_64-unknown-linux-gnu"

@counters = private global [1 x i64] zeroinitializer, section "__llvm_prf_cnts"
@other = global i64 0

; CHECK-LABEL: define void @loops(
; CHECK: store i64 1,
; CHECK: store volatile i64 2,
; CHECK: store i64 3, ptr @other
; CHECK: store i64 4,
; CHECK: store volatile i64 5,
; CHECK: store volatile i64 6,
; CHECK: store i64 7,
define void @loops(i1 %c) {
entry:
  store i64 1, ptr @counters
  br label %self
self:
  store i64 2, ptr @counters
  store i64 3, ptr @other
  br i1 %c, label %self, label %between
between:
  store i64 4, ptr @counters
  br i1 %c, label %left, label %right
left: ; This loop has two ways in.
  store i64 5, ptr @counters
  br label %right
right:
  store i64 6, ptr @counters
  br i1 %c, label %left, label %end
end:
  store i64 7, ptr @counters
  ret void
}

; CHECK-LABEL: define void @recursive(
; CHECK: store volatile i64 1,
define void @recursive() {
  store i64 1, ptr @counters
  call void @recursive()
  ret void
}
