// One library of objects with our bias, with stock's, and with none; each has
// its own copy of an inline function, and the first on the link line wins.
//
// RUN: clang++ -fPIC -c %s -DNAME=a %cflags -o a.o
// RUN: clang++ -fPIC -c %s -DNAME=b %plain -o b.o
// RUN: clang++ -fPIC -c %s -DNAME=c %plain %relocation -o c.o
// RUN: make-objects main
// RUN: build() { rm -rf p && clang++ -shared "$@" -o lib.so && clang main.o ./lib.so -o main; }
// RUN: exact() { expect-counts a=3 b=5 c=7 _Z6sharedv=15; }
//
// In place, a kill loses nothing.
//
// RUN: for order in 'a.o b.o c.o' 'b.o c.o a.o' 'c.o a.o b.o'; do \
// RUN:   for link in '%link' '%link-bfd'; do \
// RUN:     build $order $link && killed ./main && exact || exit; done; done
//
// Through the bias, the plain code's counts arrive at exit.
//
// RUN: for order in 'a.o b.o c.o' 'b.o c.o a.o' 'c.o a.o b.o'; do \
// RUN:   for link in '%link-gold' '%link-mold'; do \
// RUN:     build $order $link && silent ./main exit && exact && \
// RUN:     rm -rf p && killed ./main && expect-counts a=3 c=7 || exit; done; done

static volatile int Sink;

inline int shared() { return 1; }

extern "C" void NAME() { Sink = shared(); }
