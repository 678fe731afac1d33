// A lane's label names the program, however that was started.
//
// RUN: clang %cflags %s %link -o main && ln -s main link
// RUN: labelled() { rm -rf p && silent "$@" && \
// RUN:   test "$(tr '\0' '\n' < p/*.profraw | grep -a ^/)" = "$(pwd -P)/main"; }
// RUN: loader=$(llvm-readelf -l main | sed -n 's/.*interpreter: \(.*\)]/\1/p')
//
// RUN: labelled ./main
// RUN: labelled ./link
// RUN: labelled $loader ./main
// RUN: labelled $loader --argv0 other "$(pwd -P)/main"

int main(void) { return 0; }
