; GPU modules are left alone, and a target without a runtime is refused.
;
; RUN: for triple in nvptx64-nvidia-cuda amdgcn-amd-amdhsa; do \
; RUN:   opt -mtriple=$triple -S %s -o before.ll && \
; RUN:   %opt -mtriple=$triple -passes=everprof,verify -S %s | diff before.ll - || exit; done
;
; RUN: for triple in x86_64-apple-macosx i386-unknown-linux-gnu; do \
; RUN:   clang --target=$triple -S -emit-llvm -DNAME=a %plain $INPUTS/lib.c -o in.ll && \
; RUN:   not %opt -passes=everprof in.ll -o /dev/null 2>&1 | FileCheck %s || exit; done
;
; CHECK: everprof: there is no runtime for this target

@counters = private global [1 x i64] zeroinitializer, section "__llvm_prf_cnts"

define void @kernel() {
entry:
  br label %loop
loop:
  store i64 1, ptr @counters
  br label %loop
}
