# shellcheck shell=bash
# source libc.sh LIBC ROOT BUILD: puts a clang on PATH that builds for another C library,
# which is musl, glibc-2.17 or glibc-2.28. ROOT and BUILD are everprof's folders.

libc=$1 root=$2 build=$3
if [[ $libc == musl ]]; then
  libraries=/usr/lib/x86_64-linux-musl loader=/lib/ld-musl-x86_64.so.1
  options=(-nostdlibinc -isystem /usr/include/x86_64-linux-musl
    -idirafter /usr/include/x86_64-linux-gnu -idirafter /usr/include
    "-B$libraries" "-L$libraries")
  dynamic=("-Wl,--dynamic-linker=$loader")
  stand_ins=(-DLmid_t=long -DLM_ID_NEWLM=-1 '-Ddlmopen(...)=NULL')
else
  # conda-forge's sysroot, with a libgcc that is as old.
  sysroot=$root/build/$libc/x86_64-conda-linux-gnu/sysroot
  gcc=$(echo "$root/build/$libc"/lib/gcc/x86_64-conda-linux-gnu/*)
  loader=$sysroot/lib64/ld-linux-x86-64.so.2
  options=("--sysroot=$sysroot" "-B$gcc" "-L$gcc")
  dynamic=("-Wl,--dynamic-linker=$loader,--disable-new-dtags,-rpath,$sysroot/lib64")
  stand_ins=('-D_Fork()=syscall(SYS_fork)')
fi
if [[ ! -x $loader ]]; then
  echo "$libc is not installed, for there is no $loader; run scripts/test" >&2
  exit 1
fi

mkdir bin
cat >bin/clang <<END
#!/usr/bin/env bash
options=(${options[*]@Q} -static-libgcc)
[[ " \$* " == *' -static'* ]] || options+=(${dynamic[*]@Q})
# The tests take these for a part of libc, as they are since glibc 2.34.
[[ \$* == *-z,defs* ]] || libraries=(-Wl,--as-needed -ldl -lpthread -lrt)
exec $(command -v clang) --start-no-unused-arguments "\${options[@]}" --end-no-unused-arguments \\
  "\$@" --start-no-unused-arguments "\${libraries[@]}" --end-no-unused-arguments
END
chmod +x bin/clang
PATH=$PWD/bin:$PATH

# core_tests TEST...: runs these tests of the suite, with that clang, and with a
# drive that it has built.
core_tests() {
  local lit flags
  clang -D_GNU_SOURCE "${stand_ins[@]}" -I"$build/include" -c "$INPUTS"/drive{,_posix}.c
  clang drive{,_posix}.o -ldl -o bin/drive
  eval "flags=($(everprof flags --link))"
  clang drive{,_posix}.o -ldl "${flags[@]}" -o bin/drive-api

  mkdir suite
  cat >suite/lit.site.cfg <<END
lit_config.load_config(config, r"$build/test/lit/lit.site.cfg")
config.test_exec_root = r"$PWD/suite"
config.environment["PATH"] = r"$PWD/bin:" + config.environment["PATH"]
END
  lit=$(sed -n 's/^EVERPROF_LIT:[A-Z]*=//p' "$build/CMakeCache.txt")
  python3 "$lit" -v -j1 "${@/#/suite/}"
}

# What every one of these libraries can run. The other tests need something that it
# lacks, such as ifuncs, dlmopen, a dlclose that unloads, or stock's runtime.
# shellcheck disable=SC2034
core=(api/given-descriptor.c hits/sharing.test host/{fork-beside-loading.c,fork-without-handler.c,vfork.c} lines/endings.c
  loading/{exit-with-threads.c,label.c,patterns.test} processes/{exec.test,fork.test,spawn.c}
  threads/events.c)

# A library needs nothing but libc, and a static program records and forks as any other.
check_links() {
  local compile link
  eval "compile=($(everprof flags --compile)) link=($(everprof flags --link))"
  make-libs a "${compile[@]}" "${link[@]}" -Wl,-z,defs &&
    clang -static "${compile[@]}" "$INPUTS/targets/static.c" "${link[@]}" -o static &&
    killed ./static && expect-counts work=2000001 && lanes-between 2 4 &&
    silent everprof report p | grep '3/3 .*static$' && rm -r p &&
    clang -static -pthread -DTHREADS "${compile[@]}" "$INPUTS/targets/static.c" "${link[@]}" -o static &&
    killed ./static && expect-counts work=4000001 && lanes-between 4 6
}
