# shellcheck shell=bash
# A copy of everprof in the folder "prefix", which a test can upgrade.

# copy_prefix EVERPROF_SOURCES EVERPROF_BUILD
copy_prefix() {
  everprof_sources=$1
  cmake --install "$2" --prefix prefix >/dev/null
}

# upgrade_prefix FILE: changes that file of the build, and names the plugin as
# everprof's own build does. As in a package, no file is newer than before.
upgrade_prefix() {
  local folder=$PWD/prefix/lib/everprof/llvm-$LLVM_MAJOR
  echo >>"$folder/$1" &&
    cmake -DFOLDER="$folder" -DRUNTIME="$folder/$(uname -m)-linux-gnu/libeverprof.a" \
      -P "$everprof_sources/cmake/name_plugin.cmake" &&
    touch --no-dereference --date=2020-01-01 "$folder"/*
}
