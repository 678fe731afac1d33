# shellcheck shell=bash
# each_linker FUNCTION [LINKER...]: calls the function with everprof's link flags
# for each linker. It must build ./main, which must count 3, 5 and 7 by its kill.
each_linker() {
  local linker linkers=("${@:2}")
  ((${#linkers[@]})) || linkers=(lld bfd gold mold)
  for linker in "${linkers[@]}"; do
    echo "$1 with $linker"
    rm -rf p main
    # shellcheck disable=SC2046
    "$1" $(everprof flags --link --linker "$linker") &&
      killed ./main && expect-counts a=3 b=5 c=7 || return
  done
}
