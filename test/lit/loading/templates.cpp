// Libraries share a template. The loader picks one copy of it, and calls that
// are inlined count in the caller's library; the sum is exact either way.
//
// RUN: for flags in -O0 -O2 '-O0 -fvisibility-inlines-hidden' '-O0 -Wl,-Bsymbolic'; do \
// RUN:   for link in '%link' '%link-gold'; do rm -rf p && \
// RUN:     clang++ $flags %cflags -fPIC -shared -DNAME=a %s $link -o a.so && \
// RUN:     clang++ $flags %cflags -fPIC -shared -DNAME=b %s $link -o b.so && \
// RUN:     killed drive open_global a open_global b call a 3 call b 5 kill && \
// RUN:     expect-counts a=3 b=5 _Z5twiceIiET_S0_=8 _Z4oncev=8 || exit; done; done

static volatile int Sink;

template <typename T> T twice(T Value) { return Value + Value; }
inline int once() { return 1; }

extern "C" void NAME() { Sink = twice(once()); }
