// A program with tests, which does as its arguments say. parts.so has the functions
// part0 to part9, each of which is on the line after its number.
//
//   begin NAME, end   call the API
//   call N            runs that part; `thread N`, `fork N` and `spawn N` do so there
//   hot N             runs it often enough in a thread to earn a lane
//   serve, tell N     starts a child that stays, and has it run a part
//   run "STEPS"       runs this program again
//   kill, kill-all    kills this process, or `everprof run` first

#include <everprof.h>

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OFTEN = 20000 };
static int orders[2], answers[2];

static void check(int is_true) {
  if (!is_true)
    _exit(3);
}

static void run_part(const char *number, int times) {
  char name[] = {'p', 'a', 'r', 't', *number, '\0'};
  void *library = dlopen("./parts.so", RTLD_NOW);
  check(library != NULL);
  void (*part)(void) = (void (*)(void))dlsym(library, name);
  while (times--)
    part();
  dlclose(library);
}

static void *once(void *number) { return run_part(number, 1), NULL; }
static void *often(void *number) { return run_part(number, OFTEN), NULL; }

static void in_thread(void *(*work)(void *), char *number) {
  pthread_t thread;
  check(!pthread_create(&thread, NULL, work, number) &&
        !pthread_join(thread, NULL));
}

static void run_again(const char *self, const char *steps, const char *more) {
  char command[1000];
  snprintf(command, sizeof command, "exec %s %s %s", self, steps, more);
  system(command); // NOLINT(cert-env33-c)
}

static void serve(void) {
  check(!pipe(orders) && !pipe(answers));
  if (fork())
    return;
  close(orders[1]);
  dlopen("./parts.so", RTLD_NOW);
  for (char number; read(orders[0], &number, 1) == 1;) {
    run_part(&number, 1);
    check(write(answers[1], "", 1) == 1);
  }
  _exit(0);
}

int main(int count, char **words) {
  (void)count;
  int status = 0;
  for (char **it = words + 1; *it; ++it) {
    const char *verb = *it;
    if (!strcmp(verb, "begin"))
      status |= everprof_begin_test(*++it);
    else if (!strcmp(verb, "end"))
      status |= everprof_end_test();
    else if (!strcmp(verb, "open"))
      dlopen("./parts.so", RTLD_NOW);
    else if (!strcmp(verb, "call"))
      run_part(*++it, 1);
    else if (!strcmp(verb, "thread") || !strcmp(verb, "hot"))
      in_thread(*verb == 't' ? once : often, *++it);
    else if (!strcmp(verb, "fork") && ++it && !fork())
      run_part(*it, 1), _exit(0);
    else if (!strcmp(verb, "fork"))
      wait(NULL);
    else if (!strcmp(verb, "spawn"))
      run_again(*words, "call", *++it);
    else if (!strcmp(verb, "run"))
      run_again(*words, *++it, "");
    else if (!strcmp(verb, "serve"))
      serve();
    else if (!strcmp(verb, "tell"))
      check(write(orders[1], *++it, 1) == 1 &&
            read(answers[0], &(char){0}, 1) == 1);
    else
      kill(strcmp(verb, "kill-all") ? getpid() : 0, SIGKILL);
  }
  return status != 0;
}
