// A host that does what its arguments say, so that a test of loading, processes
// or the API is one line:
//
//   drive open a call a 3 chdir sub open b call b 5 kill
//
// It is not instrumented. The commands of the profile API work if it is linked
// with a profile runtime, ours or stock's. A command that fails ends it with
// status 99.

#include "everprof.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define WEAK __attribute__((weak))
WEAK void __llvm_profile_initialize_file(void);
WEAK int __llvm_profile_register_write_file_atexit(void);
WEAK void __llvm_profile_set_filename(const char *);
WEAK int __llvm_profile_set_file_object(FILE *, int);
WEAK void __llvm_profile_reset_counters(void);
WEAK int __llvm_profile_write_file(void);
WEAK int __llvm_profile_dump(void);
WEAK void __llvm_profile_set_dumped(void);
WEAK uint64_t __llvm_profile_get_size_for_buffer(void);
WEAK int __llvm_profile_write_buffer(char *);
WEAK int __llvm_profile_merge_from_buffer(const char *, uint64_t);
WEAK const char *__llvm_profile_get_filename(void);
#pragma weak everprof_flush
#pragma weak everprof_snapshot
#pragma weak everprof_list_modules

static char **next;       ///< The next argument.
static void *handles[26]; ///< By the first letter of the library's name.
static char folder[4096]; ///< Where the libraries are.
static int result;        ///< Of the last API call.

static void require(int condition, const char *what) {
  if (condition)
    return;
  fprintf(stderr, "drive: %s failed, before '%s'\n", what, *next ? *next : "");
  _exit(99);
}

static const char *word(void) {
  require(*next != NULL, "reading an argument");
  return *next++;
}

static long number(void) { return strtol(word(), NULL, 10); }

static void **handle_of(const char *name) { return &handles[name[0] - 'a']; }

static void load(int mode, Lmid_t space) {
  const char *name = word();
  char path[8192];
  snprintf(path, sizeof path, "%s/%s.so", folder, name);
  *handle_of(name) = space ? dlmopen(space, path, mode) : dlopen(path, mode);
  if (!*handle_of(name))
    require(0, dlerror());
}

static void do_open(void) {
  errno = EDOM;
  load(RTLD_NOW | RTLD_LOCAL, 0);
  require(errno == EDOM, "keeping errno");
}

/// Stock's runtime does not keep errno.
static void do_open_stock(void) { load(RTLD_NOW, 0); }
static void do_open_global(void) { load(RTLD_NOW | RTLD_GLOBAL, 0); }
static void do_open_apart(void) { load(RTLD_NOW, LM_ID_NEWLM); }
static void do_close(void) { require(!dlclose(*handle_of(word())), "dlclose"); }

static void do_call(void) {
  const char *name = word();
  void (*function)(void) = (void (*)(void))dlsym(*handle_of(name), name);
  require(function != NULL, "dlsym");
  for (long calls = number(); calls > 0; --calls)
    function();
}

static void do_kill(void) { raise(SIGKILL); }
static void do_exit(void) { exit(0); }
static void do_stop(void) { raise(SIGSTOP); }
static void do_chdir(void) { require(!chdir(word()), "chdir"); }
static void do_chroot(void) { require(!chroot(word()), "chroot"); }
static void do_clearenv(void) { clearenv(); }
static void do_putenv(void) { putenv((char *)word()); }
static void do_setuid(void) { require(!setuid((uid_t)number()), "setuid"); }
static void do_close_fd(void) { close((int)number()); }
static void do_pid(void) { printf("%d\n", getpid()); }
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
  while (strcmp(word(), "end") != 0)
    ;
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

/// The new program goes on with the remaining commands.
static void do_exec(void) {
  *--next = "drive";
  require(!chdir(folder) && !execv("/proc/self/exe", next), "exec");
}

static void run_command(void);

/// repeat N ... done
static void do_repeat(void) {
  long times = number();
  for (char **start = next; times > 0; --times) {
    for (next = start; strcmp(*next, "done") != 0;)
      run_command();
  }
  ++next;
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

static void do_init(void) { __llvm_profile_initialize_file(); }
static void do_atexit(void) { __llvm_profile_register_write_file_atexit(); }
static void do_name(void) { __llvm_profile_set_filename(word()); }
static void do_default_name(void) { __llvm_profile_set_filename(NULL); }
static void do_get_name(void) { puts(__llvm_profile_get_filename()); }
static void do_reset(void) { __llvm_profile_reset_counters(); }
static void do_write(void) { result = __llvm_profile_write_file(); }
static void do_dump(void) { result = __llvm_profile_dump(); }
static void do_set_dumped(void) { __llvm_profile_set_dumped(); }
static void do_flush(void) { result = everprof_flush(); }
static void do_snapshot(void) { result = everprof_snapshot(word()); }
static void do_returns(void) { require(result == number(), "the result"); }

/// file PATH MODE
static void do_file(void) {
  const char *path = word();
  FILE *file = fopen(path, word());
  require(file != NULL, "fopen");
  result = __llvm_profile_set_file_object(file, 1);
}
static void do_no_file(void) { __llvm_profile_set_file_object(NULL, 0); }

static char buffer[1 << 20];

static void do_buffer(void) {
  uint64_t size = __llvm_profile_get_size_for_buffer();
  require(size < sizeof buffer, "fitting the buffer");
  memset(buffer, '?', size + 1);
  result = __llvm_profile_write_buffer(buffer);
  FILE *file = fopen(word(), "wb");
  require(buffer[size] == '?' && file &&
              fwrite(buffer, 1, size, file) == size && !fclose(file),
          "saving the buffer");
}

static void do_merge(void) {
  FILE *file = fopen(word(), "rb");
  require(file != NULL, "fopen");
  size_t size = fread(buffer, 1, sizeof buffer, file);
  fclose(file);
  result = __llvm_profile_merge_from_buffer(buffer, size);
}

static void print_module(const struct everprof_module *module, void *context) {
  static const char *const states[] = {"recording", "sharing",    "deferred",
                                       "waiting",   "discarding", "failed"};
  (void)context;
  printf("%s %s '%s'\n", strrchr(module->path, '/') + 1, states[module->state],
         module->profile);
}
static void do_list(void) {
  result = everprof_list_modules(print_module, NULL);
}

#define COMMAND(name) {#name, do_##name}

static const struct {
  const char *name;
  void (*run)(void);
} commands[] = {
    COMMAND(open),         COMMAND(open_stock), COMMAND(open_global),
    COMMAND(open_apart),   COMMAND(close),      COMMAND(call),
    COMMAND(kill),         COMMAND(exit),       COMMAND(stop),
    COMMAND(chdir),        COMMAND(chroot),     COMMAND(clearenv),
    COMMAND(putenv),       COMMAND(setuid),     COMMAND(close_fd),
    COMMAND(pid),          COMMAND(sh),         COMMAND(limit_fds),
    COMMAND(limit_size),   COMMAND(fork),       COMMAND(raw_fork),
    COMMAND(wait),         COMMAND(exec),       COMMAND(repeat),
    COMMAND(usage),        COMMAND(arm),        COMMAND(disarm),
    COMMAND(init),         COMMAND(atexit),     COMMAND(name),
    COMMAND(default_name), COMMAND(get_name),   COMMAND(reset),
    COMMAND(write),        COMMAND(dump),       COMMAND(set_dumped),
    COMMAND(flush),        COMMAND(snapshot),   COMMAND(returns),
    COMMAND(file),         COMMAND(no_file),    COMMAND(buffer),
    COMMAND(merge),        COMMAND(list),       {"end", do_exit},
};

static void run_command(void) {
  const char *name = word();
  for (size_t i = 0; i < sizeof commands / sizeof *commands; ++i)
    if (!strcmp(name, commands[i].name)) {
      commands[i].run();
      fflush(stdout);
      return;
    }
  require(0, name);
}

int main(int argc, char **argv) {
  (void)argc;
  next = argv + 1;
  require(getcwd(folder, sizeof folder) != NULL, "getcwd");
  while (*next)
    run_command();
  return 0;
}
