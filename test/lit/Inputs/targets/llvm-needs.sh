# shellcheck shell=bash
# llvm-needs.sh LIBDIR: prints the libraries that LLVM's shared library needs. Its static
# ones need the same, and unlike llvm-config's list, these take no development package.
set -euo pipefail

ldd "$1/libLLVM.so" | awk '$2 == "=>" { print $3 }'
