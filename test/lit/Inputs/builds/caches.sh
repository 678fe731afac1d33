# shellcheck shell=bash
# check_cache COMMAND: checks a compiler cache, whose hits so far the function
# `hits` prints. It takes everprof from the copy that copy_prefix has made.

# shellcheck source=test/lit/Inputs/builds/prefix.sh
source "$INPUTS/builds/prefix.sh"

# compile COMMAND HITS OPTION...: compiles a.o with the flags for those options,
# which must give that many new hits.
compile() {
  local before flags
  before=$(hits)
  flags=$(prefix/bin/everprof flags --compile "${@:3}")
  rm -f a.o
  # shellcheck disable=SC2086
  "$1" clang -Werror $flags -DNAME=a -c "$INPUTS/lib.c" -o a.o &&
    test $(($(hits) - before)) = "$2"
}

check_cache() {
  local options choices=('--counters bias' '--counters hit' '--lines derived'
    '--counters direct --pin-loops off' '--mode pgo --pin-loops on'
    '--dir p' '--mode pgo --dir p' '--profile-use a.profdata'
    '--target x86_64-w64-mingw32' "${@:2}" '--mode coverage')
  printf ':ir\nb\n1\n1\n1\n' | llvm-profdata merge - -o a.profdata || return
  for options in "${choices[@]}"; do
    # shellcheck disable=SC2086
    compile "$1" 0 $options && compile "$1" 1 $options || return
  done
  # The cache has passed all the flags on.
  everprof doctor a.o | grep '1 function measured' || return

  upgrade_prefix everprof.so && compile "$1" 0 && compile "$1" 1
}
