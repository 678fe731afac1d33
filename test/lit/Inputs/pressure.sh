# shellcheck shell=bash
# build OPTION FLAG...: builds ./main from pressure.c for AArch64, ready for BOLT.
# OPTION is for `everprof flags`, and may be empty.

arm_flags() { everprof flags --target aarch64-linux-gnu --mode none "$@"; }

# shellcheck disable=SC2046,SC2086
build() {
  clang -O2 -c $(arm_flags --compile $1) "${@:2}" "$INPUTS/pressure.c" &&
    clang -O2 pressure.o $(arm_flags --link $1) "${@:2}" -Wl,--emit-relocs,--no-relax,-E -o main
}
