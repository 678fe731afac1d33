; Every use of a counter's address gets the bias, which is loaded once.
;
; RUN: %opt -passes=everprof,verify -everprof-counters=bias -everprof-pin-loops=off -S %s -o once.ll
; RUN: FileCheck %s < once.ll
;
; A second run changes nothing, even after the optimiser has reshaped the code.
;
; RUN: %opt -passes=everprof,verify -everprof-counters=bias -everprof-pin-loops=off -S < once.ll | tail -n +2 > twice.ll
; RUN: tail -n +2 once.ll | diff - twice.ll
; RUN: opt -O2 -S once.ll -o reshaped.ll
; RUN: %opt -passes=everprof,verify -everprof-counters=bias -S reshaped.ll | grep -c 'load.*_bias' > after
; RUN: grep -c 'load.*_bias' reshaped.ll | diff - after

target triple = "x86_64-unknown-linux-gnu"

@counters = private global [4 x i64] zeroinitializer, section "__llvm_prf_cnts"
@bitmap = private global [1 x i8] zeroinitializer, section "__llvm_prf_bits"
@other = global i64 0
@table = private unnamed_addr constant [2 x ptr] [ptr @counters, ptr getelementptr (i8, ptr @counters, i64 8)]

; CHECK-LABEL: define void @plain()
; CHECK-NEXT:    alloca
; CHECK-NEXT:    %bias = load i64, ptr @__llvm_profile_counter_bias, align {{.}}, !invariant.load {{.*}}, !nosanitize
; CHECK-NEXT:    [[SUM:%.*]] = add i64 %bias, ptrtoint (ptr @counters to i64)
; CHECK-NEXT:    [[AT:%.*]] = inttoptr i64 [[SUM]] to ptr
; CHECK-NEXT:    load i64, ptr [[AT]], align {{.}}, !nosanitize
; CHECK-NEXT:    %new = add
; CHECK-NEXT:    store i64 %new, ptr [[AT]], align {{.}}, !nosanitize
; CHECK-NEXT:    store i64 %new, ptr @other, align {{.$}}
; CHECK-NEXT:    add i64 %bias, ptrtoint (ptr getelementptr {{.*}}@counters, i64 8) to i64)
; CHECK:         atomicrmw add ptr %counter{{.*}}, !nosanitize
define void @plain() {
  %local = alloca i32
  %old = load i64, ptr @counters
  %new = add i64 %old, 1
  store i64 %new, ptr @counters
  store i64 %new, ptr @other
  atomicrmw add ptr getelementptr (i8, ptr @counters, i64 8), i64 1 monotonic
  ret void
}

; CHECK-LABEL: define void @phi(
; CHECK:         [[FIRST:%.*]] = inttoptr
; CHECK-NEXT:    switch
; CHECK:       middle:
; CHECK:         [[SECOND:%.*]] = inttoptr
; CHECK:         phi ptr [ [[FIRST]], %entry ], [ [[FIRST]], %entry ], [ [[SECOND]], %middle ]
; CHECK-NEXT:    store i64 1, ptr %at, align {{.}}, !nosanitize
define void @phi(i32 %n) {
entry:
  switch i32 %n, label %middle [ i32 0, label %end
                                 i32 1, label %end ]
middle:
  br label %end
end:
  %at = phi ptr [ @counters, %entry ], [ @counters, %entry ], [ getelementptr (i8, ptr @counters, i64 8), %middle ]
  store i64 1, ptr %at
  ret void
}

; CHECK-LABEL: define void @select(
; CHECK:         select i1 %c, ptr %counter, ptr @other
define void @select(i1 %c) {
  %at = select i1 %c, ptr @counters, ptr @other
  store i64 1, ptr %at
  ret void
}

; CHECK-LABEL: define void @vector(
; CHECK:         [[V:%.*]] = insertelement <2 x ptr> <ptr @other, ptr @counters>, ptr %counter, i32 1
; CHECK-NEXT:    call void @llvm.masked.scatter{{.*}} [[V]], {{.*}}!nosanitize
define void @vector(<2 x i64> %counts) {
  call void @llvm.masked.scatter.v2i64.v2p0(<2 x i64> %counts, <2 x ptr> <ptr @other, ptr @counters>, i32 8, <2 x i1> <i1 true, i1 true>)
  ret void
}
declare void @llvm.masked.scatter.v2i64.v2p0(<2 x i64>, <2 x ptr>, i32, <2 x i1>)

; CHECK-LABEL: define void @lookup(
; CHECK:         %at = load ptr, ptr %entry, align {{.$}}
; CHECK-NEXT:    [[ADDRESS:%.*]] = ptrtoint ptr %at to i64
; CHECK-NEXT:    add i64 %bias, [[ADDRESS]]
; CHECK:         store i64 1, ptr %counter, align {{.}}, !nosanitize
define void @lookup(i64 %n) {
  %entry = getelementptr [2 x ptr], ptr @table, i64 0, i64 %n
  %at = load ptr, ptr %entry
  store i64 1, ptr %at
  ret void
}

; CHECK-LABEL: define void @mcdc(
; CHECK:         %bias = load i64, ptr @__llvm_profile_bitmap_bias
; CHECK:         getelementptr inbounds i8, ptr %counter, i64 %n
; CHECK-NEXT:    store i8 1, ptr %at, align 1, !nosanitize
define void @mcdc(i64 %n) {
  %at = getelementptr inbounds i8, ptr @bitmap, i64 %n
  store i8 1, ptr %at
  ret void
}

; CHECK-LABEL: define void @uncounted()
; CHECK-NEXT:    ret void
define void @uncounted() {
  ret void
}
