// host ROUNDS THREADS [LIBRARY]: runs the workload, from the library or else
// linked in, in each of that many threads, and prints its checksum.

#include "workloads/workload.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#pragma weak workload

enum { MAX_THREADS = 64 };

static unsigned long (*work)(unsigned);
static unsigned rounds;

static void *run(void *result) {
  *(unsigned long *)result = work(rounds);
  return NULL;
}

int main(int argc, char **argv) {
  long count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
  work = workload;
  if (argc > 3)
    work = dlsym(dlopen(argv[3], RTLD_NOW), "workload");
  if (count < 1 || count > MAX_THREADS || !work)
    return 2;
  rounds = (unsigned)strtoul(argv[1], NULL, 10);

  pthread_t threads[MAX_THREADS];
  unsigned long results[MAX_THREADS];
  for (long i = 1; i < count; ++i)
    if (pthread_create(&threads[i], NULL, run, &results[i]))
      return 1;
  run(&results[0]);
  for (long i = 1; i < count; ++i)
    if (pthread_join(threads[i], NULL) || results[i] != results[0])
      return 1;
  printf("%lu\n", results[0]);
  return 0;
}
