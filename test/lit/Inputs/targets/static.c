// Forks, and is killed. With THREADS, each process has two busy threads.

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;

void work(void) { sink = 1; }

static void *work_hard(void *unused) {
  for (int i = 0; i < 1000000; ++i)
    work();
  return unused;
}

int main(void) {
  work();
  pid_t child = fork();
#ifdef THREADS
  pthread_t thread;
  pthread_atfork(NULL, NULL, NULL); // Brings in more of a static libc.
  pthread_create(&thread, NULL, work_hard, NULL);
  work_hard(NULL);
  pthread_join(thread, NULL);
#else
  work_hard(NULL);
#endif
  if (child)
    wait(NULL);
  return kill(getpid(), SIGKILL);
}
