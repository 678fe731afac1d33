// The runtime that is installed works with musl, linked statically or not.
//
// RUN: source $INPUTS/targets/libc.sh musl %root %build
// RUN: check_links
// RUN: core_tests "${core[@]}"
// RUN: everprof flags --link --target x86_64-alpine-linux-musl | grep x86_64-linux-musl/libeverprof.a
//
// musl lets threads run the constructors of different libraries at once. The
// two must still find each other.
//
// RUN: for name in a b; do clang -DLIBRARY -I%build/include -fPIC -shared %cflags %s %link -o $name.so || exit; done
// RUN: clang -rdynamic %s -o main
// RUN: for run in $(seq 50); do ./main || exit; done

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

extern atomic_int arrivals;

#ifdef LIBRARY
#include "everprof.h"

static void wait_for_other(void) {
  ++arrivals;
  while (arrivals < 2) {
  }
}

// Of the constructors of this priority, the runtime's is linked last.
__attribute__((used, section(".init_array.00000"))) static void (*first)(void) =
    wait_for_other;

int count_modules(void) { return everprof_list_modules(NULL, NULL); }
#else
atomic_int arrivals;

static void *load(void *path) { return dlopen(path, RTLD_NOW); }

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, load, "./a.so");
  void *library = load("./b.so");
  pthread_join(thread, NULL);
  return ((int (*)(void))dlsym(library, "count_modules"))() != 2;
}
#endif
