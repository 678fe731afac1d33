// A lane's label names the program, however that was started.
//
// RUN: clang %cflags %s %link -o main && ln -s main link
// RUN: main=$(pwd -P)/main
// RUN: labelled() { rm -rf p && silent "$@" && \
// RUN:   test "$(everprof status p | sed -n 's|^[^/]*/[^/]*/|/|p')" = "$main"; }
// RUN: loader=$(llvm-readelf -l main | sed -n 's/.*interpreter: \(.*\)]/\1/p')
//
// RUN: labelled ./main
// RUN: labelled ./link
// RUN: labelled $loader ./main
// RUN: if grep -q -e --argv0 $loader; then labelled $loader --argv0 other "$main"; fi

int main(void) { return 0; }
