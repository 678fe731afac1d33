// Built twice, as two libraries each of which calls the other while it holds a lock.

#include <pthread.h>

extern pthread_barrier_t both;
void OTHER(int is_first);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void OWN(int is_first) {
  pthread_mutex_lock(&lock);
  if (is_first) {
    pthread_barrier_wait(&both);
    OTHER(0);
  }
  pthread_mutex_unlock(&lock);
}
