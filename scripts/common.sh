# shellcheck shell=bash
# What the scripts share: installing packages, and building everprof.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf '\n== %s\n' "$*"; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# Prints the Debian packages that building and using everprof with LLVM $1 needs.
llvm_packages() {
  [[ ! -v LLVM_$1_PREFIX ]] || return 0
  echo "clang-$1 llvm-$1 llvm-$1-dev llvm-$1-tools lld-$1"
  echo "libglib2.0-dev libjansson-dev libsqlite3-dev"
  echo "pkg-config zlib1g-dev"
  # Before 16, stock's runtime comes with clang.
  if (($1 >= 16)); then echo "libclang-rt-$1-dev"; fi
}

# Installs those of the named Debian packages that are missing. Elsewhere, it
# lists them and leaves the rest to the user.
need_packages() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    say "This is not Debian. Make sure that you have the equivalents of:"
    printf '  %s\n' "$@"
    return
  fi

  local package missing=() as_root=()
  for package; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0
  if ((EUID)); then
    command -v sudo >/dev/null ||
      die "there is no sudo; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# need_conda_packages NAME PACKAGE...: installs in build/NAME, from conda-forge, what
# Debian lacks or has too old. Fails if there is no micromamba.
need_conda_packages() {
  local folder=$root/build/$1
  [[ ! -f $folder/packages || $(<"$folder/packages") != "${*:2}" ]] || return 0
  command -v micromamba >/dev/null || return 1
  say "Installing ${*:2} in build/$1"
  quietly micromamba create -y -p "$folder" --override-channels -c conda-forge "${@:2}"
  echo "${*:2}" >"$folder/packages"
}

# need_later_package SUITE PACKAGE: unpacks in build/SUITE-PACKAGE a later Debian's version,
# from this machine's mirror. The system's own lists of packages stay as they are.
need_later_package() {
  local folder=$root/build/$1-$2 mirror
  [[ ! -d $folder/usr ]] || return 0
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [[ $mirror ]] || return 1
  say "Unpacking $2 of Debian $1 in build/$1-$2"
  mkdir -p "$folder/lists/partial"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" \
    >"$folder/sources.list"
  local apt=(apt-get -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder/cache")
  quietly "${apt[@]}" update
  quietly env -C "$folder" "${apt[@]}" download "$2"
  quietly dpkg -x "$folder/$2"_*.deb "$folder"
  rm -rf "$folder/lists" "$folder/cache"
}

# Prints the prefix of LLVM $1: $LLVM_<N>_PREFIX, or the usual place.
llvm_prefix() {
  local variable=LLVM_$1_PREFIX prefix
  prefix=${!variable:-$("llvm-config-$1" --prefix 2>/dev/null || echo "/usr/lib/llvm-$1")}
  [[ -x $prefix/bin/clang ]] ||
    die "no clang in $prefix/bin; install LLVM $1, or set $variable"
  echo "$prefix"
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n' "$output" >&2
    die "failed: $*"
  }
}

# build_everprof LLVM FOLDER [CMAKE_OPTION...]
build_everprof() {
  local prefix
  prefix=$(llvm_prefix "$1")
  quietly cmake -S "$root" -B "$2" -G Ninja -DLLVM_DIR="$prefix/lib/cmake/llvm" "${@:3}"
  quietly cmake --build "$2"
}
