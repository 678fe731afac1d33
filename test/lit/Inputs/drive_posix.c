// drive's commands for Linux.

#include "drive.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void *load(const char *name, int mode, Lmid_t space) {
  char path[8192];
  snprintf(path, sizeof path, "%s/%s.so", folder, name);
  *handle_of(name) = space ? dlmopen(space, path, mode) : dlopen(path, mode);
  if (!*handle_of(name))
    give_up(dlerror());
  return *handle_of(name);
}

void *open_library(const char *name) {
  errno = EDOM;
  void *library = load(name, RTLD_NOW | RTLD_LOCAL, 0);
  require(errno == EDOM, "keeping errno");
  return library;
}

void close_library(void *library) { require(!dlclose(library), "dlclose"); }

void (*find_function(void *library, const char *name))(void) {
  return (void (*)(void))dlsym(library, name);
}

/// Stock's runtime does not keep errno.
static void do_open_stock(void) { load(word(), RTLD_NOW, 0); }
static void do_open_global(void) { load(word(), RTLD_NOW | RTLD_GLOBAL, 0); }
static void do_open_apart(void) { load(word(), RTLD_NOW, LM_ID_NEWLM); }

static void do_kill(void) { raise(SIGKILL); }
static void do_stop(void) { raise(SIGSTOP); }
static void do_pause(void) { pause(); }
static void do_chroot(void) { require(!chroot(word()), "chroot"); }
static void do_clearenv(void) { clearenv(); }
static void do_setuid(void) { require(!setuid((uid_t)number()), "setuid"); }
static void do_close_fd(void) { close((int)number()); }
// NOLINTNEXTLINE(cert-env33-c): the test supplies the command.
static void do_sh(void) { require(!system(word()), "the shell command"); }

static void limit(int resource) {
  struct rlimit value;
  require(!getrlimit(resource, &value), "getrlimit");
  value.rlim_cur = (rlim_t)number();
  require(!setrlimit(resource, &value), "setrlimit");
}
static void do_limit_fds(void) { limit(RLIMIT_NOFILE); }
static void do_limit_size(void) { limit(RLIMIT_FSIZE); }

static void skip_block(void) {
  for (const char *it; strcmp(it = word(), "end") != 0;)
    if (strstr(it, "fork"))
      skip_block();
}

/// fork ... end: the child does the commands between, and exits.
static void branch(pid_t child) {
  require(child >= 0, "fork");
  if (child)
    skip_block();
}
static void do_fork(void) { branch(fork()); }
static void do_raw_fork(void) { branch(_Fork()); }

static void do_wait(void) {
  for (int status; wait(&status) > 0;)
    require(!status || WTERMSIG(status) == SIGKILL, "a child");
}

/// A child does the remaining commands, and this process is killed after it.
static void do_hand_over(void) {
  pid_t child = fork();
  require(child >= 0, "fork");
  if (child) {
    do_wait();
    do_kill();
  }
}

/// The new program goes on with the remaining commands.
static void do_exec(void) {
  *--next = "drive";
  require(!chdir(folder) && !execv("/proc/self/exe", next), "exec");
}

/// Prints what a leak would make grow.
static void do_usage(void) {
  unsigned long mappings = 0, pages = 0, fds = 0;
  char line[8192];
  FILE *maps = fopen("/proc/self/maps", "r");
  require(maps != NULL, "reading the mappings");
  for (; fgets(line, sizeof line, maps); ++mappings) {
    char *end;
    unsigned long start = strtoul(line, &end, 16);
    if (!strstr(line, "[stack]"))
      pages += (strtoul(end + 1, NULL, 16) - start) / 4096;
  }
  fclose(maps);
  DIR *list = opendir("/proc/self/fd");
  require(list != NULL, "listing the descriptors");
  while (readdir(list))
    ++fds;
  closedir(list);
  printf("%lu mappings, %lu pages, %lu descriptors\n", mappings, pages, fds);
}

/// Tells inject.c that faults may begin, and where the loader is.
static void do_arm(void) { syscall(SYS_getppid, getauxval(AT_BASE), 1); }
static void do_disarm(void) { syscall(SYS_getppid, 0, 0); }

const struct command system_commands[] = {
    COMMAND(open_stock), COMMAND(open_global),
    COMMAND(open_apart), COMMAND(kill),
    COMMAND(stop),       COMMAND(pause),
    COMMAND(chroot),     COMMAND(clearenv),
    COMMAND(setuid),     COMMAND(close_fd),
    COMMAND(sh),         COMMAND(limit_fds),
    COMMAND(limit_size), COMMAND(fork),
    COMMAND(raw_fork),   COMMAND(wait),
    COMMAND(exec),       COMMAND(usage),
    COMMAND(arm),        COMMAND(disarm),
    COMMAND(hand_over),  {0},
};

int main(int argc, char **argv) {
  (void)argc;
  return drive(argv);
}
