// Code that runs at exit counts, even after its own module's destructors: here
// the library's destructor calls back into the program.
//
// RUN: for link in '%link' '%link-gold'; do rm -rf p && \
// RUN:   clang++ -O2 %cflags -DLIBRARY -fPIC -shared %s $link -o lib.so && \
// RUN:   clang++ -O2 %cflags %s $link ./lib.so -rdynamic -o main && \
// RUN:   ends-with 3 0 ./main && \
// RUN:   expect-counts at_exit=2 last=2 destroy=2 call_back=1 || exit; done
//
// The same at dlclose.
//
// RUN: rm -rf p
// RUN: clang++ -O2 %cflags -DLIBRARY -DALONE -fPIC -shared %s %link-gold -o a.so
// RUN: killed drive open a close a open a close a kill
// RUN: expect-counts at_exit=2 last=2 destroy=2

#include <cstdlib>

static volatile int Sink;

extern "C" {
void call_back();
__attribute__((visibility("hidden"))) void destroy() { Sink = 1; }
__attribute__((visibility("hidden"))) void at_exit() { Sink = 2; }
__attribute__((visibility("hidden"), destructor(101))) void last() {
#if defined(LIBRARY) && !defined(ALONE)
  call_back();
#endif
}
}

namespace {
struct Global {
  Global() noexcept { std::atexit(at_exit); }
  ~Global() { destroy(); }
} Instance;
} // namespace

#ifndef LIBRARY
void call_back() { Sink = 3; }
int main() { return 3; }
#endif
