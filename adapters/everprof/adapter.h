// What the adapters for test frameworks share. They need no flag to link, and
// do nothing unless `everprof run --per-test` has switched them on.

#ifndef EVERPROF_ADAPTER_H
#define EVERPROF_ADAPTER_H

#pragma GCC system_header // So they are in no report.

#ifdef __linux__

#include <everprof.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#pragma weak everprof_begin_test
#pragma weak everprof_end_test
#pragma weak dlopen
#pragma weak dlsym

namespace everprof {

struct Calls {
  int (*begin)(const char *);
  int (*end)();
};

// A program that has no runtime of its own gets them from a library.
inline Calls findCalls() {
  const char *path = getenv("EVERPROF_TEST_LIBRARY");
  if (!path || !*path)
    return Calls();
  Calls calls = {everprof_begin_test, everprof_end_test};
  void *library = calls.begin || !dlopen ? nullptr : dlopen(path, RTLD_NOW);
  if (library) {
    calls.begin = reinterpret_cast<int (*)(const char *)>(
        dlsym(library, "everprof_begin_test"));
    calls.end =
        reinterpret_cast<int (*)()>(dlsym(library, "everprof_end_test"));
  }
  if (!calls.begin)
    fprintf(stderr,
            "everprof: tests are not recorded by name, since '%s' cannot be "
            "loaded; link the program with everprof's flags\n",
            path);
  return calls;
}

// Null ends a test.
inline void changeTest(const char *name) {
  static const Calls calls = findCalls();
  if (calls.begin)
    name ? calls.begin(name) : calls.end();
}

} // namespace everprof

#else

namespace everprof {
inline void changeTest(const char *) {}
} // namespace everprof

#endif
#endif
