// A statically linked compiler cannot tell its version. If the plugin cannot
// work in one, it still gives a true cause. This program stands for such a
// compiler: it has what it can of the plugin's imports, and loads the plugin.
//
// RUN: imports=$(llvm-nm -Duj %plugin | grep -i llvm | sed 's/^/-Wl,-u,/')
// RUN: host() { clang++ -xc %s -xnone -fuse-ld=lld $imports $1/libLLVM*.a \
// RUN:   $(bash $INPUTS/targets/llvm-needs.sh $1) -Wl,-rpath,$1,-s -o host "${@:2}"; }
// RUN: says() { ends-with 1 1 "${@:2}" | FileCheck %s -DN=$LLVM_MAJOR --check-prefix=$1; }
// RUN: ours=$(llvm-config --libdir)
// RUN: host $ours -rdynamic && silent ./host %plugin
//
// RUN: host $(llvm-config-$OTHER_LLVM --libdir) -rdynamic && says OTHER ./host %plugin
// OTHER: plugin is for LLVM [[N]], but the compiler has another version or build of LLVM
//
// RUN: host $ours && says CLOSED ./host %plugin
// CLOSED: exports none of LLVM's functions{{.*}} clang [[N]] {{.*}}CLANG_PLUGIN_SUPPORT
//
// With another C++ library, or with assertions, it has other symbols.
//
// RUN: without() { echo "{ local: $1; };" > map; host $ours -rdynamic -Wl,--version-script=map; }
// RUN: without '_ZNK4llvm5Twine3str*' && says LIBRARY ./host %plugin
// LIBRARY: another version or build of LLVM (it lacks _ZNK4llvm5Twine3str
// RUN: without '*ABIBreakingChecks*' && says ASSERTIONS ./host %plugin
// ASSERTIONS: (it lacks {{.*}}ABIBreakingChecksE); {{.*}} compiler's own LLVM
//
// Another version may have all the same symbols.
//
// RUN: clang -shared -fPIC -DRENUMBERED %s -o renumbered.so
// RUN: says RENUMBERED env LD_PRELOAD=./renumbered.so opt -load-pass-plugin=%plugin
// RENUMBERED: another version or build of LLVM (its intrinsics differ)
// RUN: rm host

#include <dlfcn.h>
#include <stdio.h>

#ifdef RENUMBERED
struct string_ref {
  const char *start;
  size_t length;
};

struct string_ref
base_name(unsigned id) __asm__("_ZN4llvm9Intrinsic11getBaseNameEj");
struct string_ref base_name(unsigned id) {
  return (struct string_ref){"llvm.trap", 9};
}
#else
int main(int argc, char **argv) {
  if (dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL))
    return 0;
  fprintf(stderr, "%s\n", dlerror());
  return 2;
}
#endif
