// A program in which nothing has been selected still leaves a profile, so that
// the step that merges does not fail. A later run can record in it.
//
// RUN: echo src:other.c > list && export LLVM_PROFILE_FILE=p/all.profraw
// RUN: clang %cflags -fprofile-list=list %s %link -o main && silent ./main
// RUN: silent llvm-profdata merge p/all.profraw -o merged
// RUN: clang %cflags %s %link -o main && silent ./main && expect-counts main=1

int main(void) { return 0; }
