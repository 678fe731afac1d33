// Shares a job out among the cores. What it makes, and the order of its
// messages, are as on one.

#ifndef EVERPROF_SUPPORT_PARALLEL_H
#define EVERPROF_SUPPORT_PARALLEL_H

#include <stdio.h>

enum {
  MOST_WORKERS = 8,
  FUNCTIONS_FOR_A_THREAD = 500,
  FUNCTIONS_FOR_ALL_THREADS = MOST_WORKERS * FUNCTIONS_FOR_A_THREAD,
};

/// That of this thread, below MOST_WORKERS.
extern _Thread_local unsigned worker_number;

/// Each step is called once for each index below `count`.
struct job {
  void *context;
  size_t count;
  /// How many functions it has in all. A small job is not worth a thread.
  size_t functions;
  /// On any number of threads at once.
  void (*work)(void *context, size_t index);
  /// After an item's work, on one thread at a time, and in order. Or null.
  void (*finish)(void *context, size_t index);
};

/// Its steps may do jobs of their own, if those or this are too small for a
/// second thread.
void do_job(struct job job);

/// A job whose work is to print some text, and whose finish takes that text.
struct print_job {
  void *context;
  size_t count, functions;
  void (*print)(void *context, size_t index, FILE *to);
  void (*take)(void *context, size_t index, const char *text, size_t size);
};

void do_print_job(struct print_job job);

#endif
