// Constructors count in every run, whatever their priority; so does a thread
// that one of them starts, and an ifunc resolver, which runs before them all.
//
// RUN: for link in '%link' '%link-bfd' '%link-gold' '%link-mold'; do rm -rf p && \
// RUN:   clang -O2 %cflags %s $link -pthread -o main && \
// RUN:   killed ./main && killed ./main && killed ./main && \
// RUN:   expect-counts early=3 late=3 spin=3 spin.1=3000 resolve=3 chosen=3 \
// RUN:   || exit; done

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static volatile int sink, go;
static pthread_t thread;

// The thread is already inside this function when the constructors end.
static void *spin(void *unused) {
  for (int i = 0; i < 1000; ++i) {
    sink = i;
    while (!go)
      usleep(100);
  }
  return unused;
}

__attribute__((constructor(101))) static void early(void) {
  pthread_create(&thread, NULL, spin, NULL);
}

__attribute__((constructor)) static void late(void) { usleep(1000); }

static void chosen(void) { sink = 1; }
void (*resolve(void))(void) { return chosen; }
void indirect(void) __attribute__((ifunc("resolve")));

int main(void) {
  go = 1;
  pthread_join(thread, NULL);
  indirect();
  raise(SIGKILL);
}
