# shellcheck shell=bash
# Sets $cflags and $link for AArch64, and builds ./drive for it.

arm_flags() { everprof flags --target aarch64-linux-gnu "$@"; }
# shellcheck disable=SC2034
cflags=$(arm_flags --compile)
link=$(arm_flags --link)
# shellcheck disable=SC2086
clang -D_GNU_SOURCE -I"$INPUTS/../../../runtime/include" "$INPUTS"/drive{,_posix}.c $link -o drive
