// A host that does what its arguments say, so that a test of loading, processes
// or the API is one line:
//
//   drive open a call a 3 chdir sub open b call b 5 kill
//
// It is not instrumented. The commands of the profile API work if it is linked
// with a profile runtime, ours or stock's. A command that fails ends it with
// status 99.

#include "drive.h"

#include "everprof.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

char **next;
char folder[4096];
static void *handles[26]; ///< By the first letter of the library's name.
static int result;        ///< Of the last API call.

void give_up(const char *what) {
  fprintf(stderr, "drive: %s failed, before '%s'\n", what, *next ? *next : "");
  _exit(99);
}

const char *word(void) {
  require(*next != NULL, "reading an argument");
  return *next++;
}

long number(void) { return strtol(word(), NULL, 10); }

void **handle_of(const char *name) { return &handles[name[0] - 'a']; }

static void do_open(void) {
  const char *name = word();
  *handle_of(name) = open_library(name);
}

static void do_close(void) { close_library(*handle_of(word())); }

static void do_call(void) {
  const char *name = word();
  void (*function)(void) = find_function(*handle_of(name), name);
  require(function != NULL, "finding the function");
  for (long calls = number(); calls > 0; --calls)
    function();
}

static void do_exit(void) { exit(0); }
static void do_chdir(void) { require(!chdir(word()), "chdir"); }
static void do_putenv(void) { putenv((char *)word()); }
static void do_pid(void) { printf("%d\n", getpid()); }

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
  const char *name = module->path + strlen(module->path);
  while (!strchr("/\\", name[-1]))
    --name;
  printf("%s %s '%s'\n", name, states[module->state], module->profile);
}
static void do_list(void) {
  result = everprof_list_modules(print_module, NULL);
}

static const struct command commands[] = {
    COMMAND(open),     COMMAND(close),      COMMAND(call),
    COMMAND(exit),     COMMAND(chdir),      COMMAND(putenv),
    COMMAND(pid),      COMMAND(repeat),     COMMAND(init),
    COMMAND(atexit),   COMMAND(name),       COMMAND(default_name),
    COMMAND(get_name), COMMAND(reset),      COMMAND(write),
    COMMAND(dump),     COMMAND(set_dumped), COMMAND(flush),
    COMMAND(snapshot), COMMAND(returns),    COMMAND(file),
    COMMAND(no_file),  COMMAND(buffer),     COMMAND(merge),
    COMMAND(list),     {"end", do_exit},    {0},
};

static void run_command(void) {
  const char *name = word();
  const struct command *tables[] = {commands, system_commands};
  for (size_t i = 0; i < 2; ++i)
    for (const struct command *it = tables[i]; it->name; ++it)
      if (!strcmp(name, it->name)) {
        it->run();
        fflush(stdout);
        return;
      }
  give_up(name);
}

int drive(char **argv) {
  next = argv + 1;
  require(getcwd(folder, sizeof folder) != NULL, "getcwd");
  while (*next)
    run_command();
  return 0;
}
