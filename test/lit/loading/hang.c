// A program killed in a call-free loop shows the iterations so far.
//
// RUN: counter() { counts p/* | awk -v name=$1: -v n=$2 '$1 == name {print $(n + 2)}'; }
// RUN: shows() { rm -rf p && killed ./main $1 && test $(counter $2 $3) -gt 10000; }
//
// One loop keeps its own count in a file. The two can differ only by the
// iteration in progress.
//
// RUN: agrees() { shows watched watched 1 && \
// RUN:   lead=$(($(counter watched 1) - $(od -An -td8 turns))) && test ${lead#-} -le 1; }
//
// RUN: for flags in -O0 -O1 -O2 -O3 -Os '-O2 -flto' '-O2 -flto=thin'; do \
// RUN:   clang $flags %cflags %s %link -o main && agrees && shows loop loop 1 && \
// RUN:   shows inlined step 0 && shows goto tangle 1 || exit; done
// RUN: clang -O2 %cflags %s %link-gold -o main
// RUN: agrees && shows loop loop 1 && shows recursion recurse 0
//
// Without pinning, the count stays in a register.
//
// RUN: clang -O2 $(everprof flags --compile --pin-loops off) %s %link -o main
// RUN: rm -rf p && killed ./main loop && expect-counts loop=1 loop.1=0
//
// For PGO, so tight a loop is pinned only when asked.
//
// RUN: clang -O2 %cflags-pgo %s %link -o main
// RUN: rm -rf p && killed ./main loop && expect-counts loop.0=0
// RUN: clang -O2 $(everprof flags --compile --mode pgo --pin-loops on) %s %link -o main
// RUN: shows loop loop 0

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

typedef unsigned long number;

// An odd number stays odd, so none of these loops ever reaches 0.
#define NEXT(x) ((x) * 6364136223846793005UL + 2)

static volatile number page[512] __attribute__((aligned(4096)));

number watched(number x) {
  while (x) {
    x = NEXT(x);
    ++page[0];
  }
  return x;
}

number loop(number x) {
  number sum = 0;
  while (x)
    sum ^= x = NEXT(x);
  return sum;
}

static number step(number x) { return NEXT(x); }

number inlined(number x) {
  number sum = 0;
  while (x)
    sum ^= x = step(x);
  return sum;
}

number tangle(number x) {
top:
  x = NEXT(x);
  if (x)
    goto top;
  return x;
}

number recurse(number x) { return x ? recurse(NEXT(x)) : 0; }

int main(int argc, char **argv) {
  int fd = open("turns", O_RDWR | O_CREAT | O_TRUNC, 0666);
  timer_t timer;
  struct sigevent kill = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
  if (ftruncate(fd, sizeof(number)) ||
      mmap((void *)page, sizeof page, PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED ||
      timer_create(CLOCK_PROCESS_CPUTIME_ID, &kill, &timer) ||
      timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 40000000}},
                    NULL))
    return 1;
  number (*volatile run)(number) = !strcmp(argv[1], "watched")   ? watched
                                   : !strcmp(argv[1], "loop")    ? loop
                                   : !strcmp(argv[1], "inlined") ? inlined
                                   : !strcmp(argv[1], "goto")    ? tangle
                                                                 : recurse;
  return (int)run(1);
}
