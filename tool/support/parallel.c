#include "parallel.h"

#include "basics.h"

#include <pthread.h>
#include <stdio_ext.h>

/// The most items that are begun and not finished, which bounds the memory.
enum { WINDOW = 256 };

_Thread_local unsigned worker_number;

struct progress {
  struct job job;
  pthread_mutex_t lock;
  pthread_cond_t has_room;
  _Atomic unsigned helpers;
  size_t begun, finished;
  bool is_due[WINDOW]; ///< For its finish, by an index's remainder.
};

/// While one thread is in a finish, the next item that is due is not marked so,
/// and no other thread gets in.
static void finish_what_is_due(struct progress *self) {
  while (self->is_due[self->finished % WINDOW]) {
    size_t index = self->finished;
    self->is_due[index % WINDOW] = false;
    pthread_mutex_unlock(&self->lock);
    self->job.finish(self->job.context, index);
    pthread_mutex_lock(&self->lock);
    // To wake the others for each item would take longer than many items do.
    if (self->begun - ++self->finished <= WINDOW / 2)
      pthread_cond_broadcast(&self->has_room);
  }
}

static void take_part(struct progress *self) {
  pthread_mutex_lock(&self->lock);
  while (self->begun < self->job.count) {
    if (self->job.finish && self->begun - self->finished == WINDOW) {
      pthread_cond_wait(&self->has_room, &self->lock);
      continue;
    }
    size_t index = self->begun++;
    pthread_mutex_unlock(&self->lock);
    self->job.work(self->job.context, index);
    pthread_mutex_lock(&self->lock);
    self->is_due[index % WINDOW] = self->job.finish;
    finish_what_is_due(self);
  }
  pthread_mutex_unlock(&self->lock);
}

static void *help(void *progress) {
  struct progress *self = progress;
  worker_number = ++self->helpers;
  take_part(self);
  return NULL;
}

/// Those that this process may use.
static size_t count_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) ? 1
                                                    : (size_t)CPU_COUNT(&cores);
}

void do_job(struct job job) {
  struct progress self = {job, PTHREAD_MUTEX_INITIALIZER,
                          .has_room = PTHREAD_COND_INITIALIZER};
  size_t wanted = MIN(job.count, job.functions / FUNCTIONS_FOR_A_THREAD);
  if (wanted > 1)
    wanted = MIN(wanted, MIN(count_cores(), MOST_WORKERS));
  pthread_t threads[MOST_WORKERS];
  size_t started = 0;
  while (started + 1 < wanted &&
         !pthread_create(&threads[started], NULL, help, &self))
    ++started;
  take_part(&self);
  while (started)
    pthread_join(threads[--started], NULL);
}

struct printing {
  struct print_job job;
  struct printed {
    char *text;
    size_t size;
  } results[WINDOW];
};

static void print_item(void *printing, size_t index) {
  struct printing *self = printing;
  struct printed *it = &self->results[index % WINDOW];
  FILE *to = ep_check_memory(open_memstream(&it->text, &it->size));
  __fsetlocking(to, FSETLOCKING_BYCALLER);
  self->job.print(self->job.context, index, to);
  if (ferror(to) | fclose(to))
    ep_out_of_memory();
}

static void take_item(void *printing, size_t index) {
  struct printing *self = printing;
  struct printed it = self->results[index % WINDOW];
  self->job.take(self->job.context, index, it.text, it.size);
  free(it.text);
}

void do_print_job(struct print_job job) {
  do_job((struct job){&(struct printing){.job = job}, job.count, job.functions,
                      print_item, take_item});
}
