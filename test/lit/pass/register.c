// The bias is strong, hidden and in a group of its own, and a constructor ahead
// of all others registers the module.
//
// RUN: for flags in -O0 -O2 '-O2 -flto=thin' '-O2 %relocation'; do \
// RUN:   clang $flags %cflags-bias -fPIC -S -emit-llvm %s -o - | opt -passes=verify -S | \
// RUN:   FileCheck %s -DRAW=%raw || exit; done
//
// CHECK-DAG: @__llvm_profile_counter_bias = hidden global i64 0, comdat($everprof.counter_bias)
// CHECK-DAG: @llvm.global_ctors = {{.*}} { i32 0, ptr @[[NAME:__everprof_register_abi3_raw[0-9]+.constructor]], ptr @[[NAME]] }, {{.*}} { i32 101, ptr @first,
// CHECK:     define {{.*}} @first()
// CHECK:     load i64, ptr @__llvm_profile_counter_bias
// CHECK-NOT: load i64, ptr @__llvm_profile_counter_bias
// CHECK:     declare hidden void @__everprof_register_abi3_raw[[RAW]](ptr, ptr)
// CHECK:     define linkonce_odr hidden void @[[NAME]]() {{.*}}comdat
// CHECK:     call void @__everprof_register_abi3_raw[[RAW]](ptr @__llvm_profile_counter_bias,
//
// Code that is not instrumented is not touched.
//
// RUN: clang -O2 -fpass-plugin=%plugin -S -emit-llvm %s -o with.ll
// RUN: clang -O2 -S -emit-llvm %s -o without.ll
// RUN: diff with.ll without.ll

void work(void);

__attribute__((constructor(101))) void first(void) { work(); }
