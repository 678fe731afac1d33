# shellcheck shell=bash
# like_stock FLAG...: builds decision.c with the flags, for stock and for us with
# each way of mapping. After kills, our record of "decide" must equal stock's
# after exits, across two runs, a reset and a change of name.

record_of_decide() { profile-text "$@" | sed -n '/^decide$/,/^$/p' | grep .; }

like_stock() {
  local linker plugin
  plugin=$(everprof flags --compile | grep -o -e '-fpass-plugin=.*')
  rm -rf s moved
  clang -O2 "$@" "$INPUTS/decision.c" -o stock &&
    LLVM_PROFILE_FILE=s/%m ./stock 0 3 3 &&
    LLVM_PROFILE_FILE=s/%m ./stock 4 reset 0 &&
    ./stock 1 move &&
    record_of_decide s/* >expected &&
    record_of_decide moved >expected-moved || return

  for linker in lld gold; do
    rm -rf p moved
    # shellcheck disable=SC2046
    clang -O2 "$@" "$plugin" "$INPUTS/decision.c" \
      $(everprof flags --link --linker $linker) -o main &&
      killed ./main 1 move kill &&
      killed ./main 0 3 3 kill &&
      killed ./main 4 reset 0 kill &&
      record_of_decide p/* | diff expected - &&
      record_of_decide moved | diff expected-moved - || return
  done
}
