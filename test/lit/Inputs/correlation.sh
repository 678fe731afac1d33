# shellcheck shell=bash
# check_correlation PROFDATA_OPTION FLAG...: two libraries and a forked child are
# killed. Each library's counts must be in files that hold nothing else.

# sum_of NAME OPTION: merges the files that have the build ID of NAME.so.
sum_of() {
  local id file files=()
  id=$(llvm-readelf -n "$1.so" | awk '/Build ID/ {print $3}')
  for file in p/*; do
    if od -An -v -tx1 -N256 "$file" | tr -d ' \n' | grep "$id" >/dev/null; then
      files+=("$file")
    fi
  done
  counts "$2=$1.so" "${files[@]}"
}

check_correlation() {
  # shellcheck disable=SC2046
  make-libs a "${@:2}" $(everprof flags --link) &&
    make-libs b "${@:2}" $(everprof flags --link --linker gold) || return
  local run=(drive open a open b call a 3 call b 5 fork call a 1 kill end wait kill)

  killed "${run[@]}" && killed "${run[@]}" &&
    test "$(sum_of a "$1") $(sum_of b "$1")" = 'a: 8 b: 10' &&
    test "$(lanes p/*)" = 4 || return

  rm -rf p
  LLVM_PROFILE_FILE=p/all.profraw ends-with 137 1 "${run[@]}" | grep 'put %m in' &&
    test "$(sum_of a "$1") $(sum_of b "$1")" = 'a: 4 b: 5'
}
