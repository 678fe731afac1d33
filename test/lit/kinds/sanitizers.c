// Sanitizers and gcov neither disturb the counts nor complain of them.
//
// RUN: for flags in -fsanitize=address -fsanitize=undefined -fsanitize=thread \
// RUN:   -fsanitize=memory --coverage; do \
// RUN:   for mode in '%cflags %link' '%cflags-pgo %link-gold'; do rm -rf p && \
// RUN:     make-libs a $flags $mode && clang -O2 $flags %s ./a.so $mode -o main && \
// RUN:     killed setarch -R ./main kill && silent setarch -R ./main && \
// RUN:     expect-counts a=6 in_thread=4 || exit; done; done
// RUN: llvm-cov gcov -t *sanitizers*.gcda | grep -E '^ +4: .*void \*in_thread'
//
// They still find what they should.
//
// RUN: clang -O2 -fsanitize=address %cflags %s ./a.so %link -o main
// RUN: rm -rf p && not setarch -R ./main overflow 2>&1 | grep global-buffer-overflow
// RUN: expect-counts in_thread=2
//
// libFuzzer leaves through _Exit, or is killed.
//
// RUN: clang -O2 -fsanitize=fuzzer,address -DFUZZER %cflags %s %link -o fuzzer
// RUN: rm -rf p && setarch -R ./fuzzer -runs=5000 -seed=1 2>&1 | grep 'Done 5000 runs'
// RUN: test $(counts p/* | awk '/^LLVMFuzzerTestOneInput/ {print $2}') = $(wc -c < inputs)

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#ifdef FUZZER
int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  static int tally;
  if (!tally)
    tally = open("inputs", O_WRONLY | O_CREAT | O_TRUNC, 0666);
  return write(tally, "x", 1) != 1;
}
#else
void a(void);

static volatile char small[4];

void *in_thread(void *unused) { return unused; }

int main(int argc, char **argv) {
  pthread_t thread;
  for (int i = 0; i < 2; ++i) {
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
  }
  a(), a(), a();
  if (argc > 1 && !strcmp(argv[1], "overflow"))
    small[argc + 2] = 1;
  return argc > 1 ? raise(SIGKILL) : 0;
}
#endif
