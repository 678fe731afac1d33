// The `everprof` command: picks a subcommand.

#include "commands.h"

#include "support/supervisor.h"
#include "support/terminal.h"

#include <stdio.h>
#include <string.h>

static const struct {
  const char *name, *summary;
  int (*run)(char **argv);
} commands[] = {
    {"flags", "print the flags that instrument a build", flags_command},
    {"init", "write an everprof.ini for a checkout and its build",
     init_command},
    {"run", "run a command, and report its coverage however it ends",
     run_command},
    {"report", "report the coverage in a set of profiles", report_command},
    {"show", "print a source with its counts", show_command},
    {"which", "print the tests that ran a line, or that touch a patch",
     which_command},
    {"where", "list the calls that a killed or hung program never finished",
     where_command},
    {"status", "show the modules in profiles, and their live writers",
     status_command},
    {"doctor", "find the binaries that would lose their counts",
     doctor_command},
    {"check", "say what is wrong with a raw profile", check_command},
    {"repair", "save the whole profiles in a damaged file", repair_command},
    {"pgo-check", "say how much of a profile an optimised build has used",
     pgo_check_command},
    {"bolt-check", "find the stubs by which BOLT has broken an AArch64 binary",
     bolt_check_command},
};

enum { NUM_COMMANDS = sizeof commands / sizeof *commands };

static void print_usage(FILE *to) {
  fputs("usage: everprof COMMAND [OPTION...]\n\n", to);
  for (size_t i = 0; i < NUM_COMMANDS; ++i)
    fprintf(to, "  %-10s %s\n", commands[i].name, commands[i].summary);
  fputs("\nexample:\n  everprof run --html coverage -- ctest --test-dir build\n"
        "\n'everprof COMMAND --help' says more; 'everprof --version' prints "
        "the version.\n",
        to);
}

static int dispatch(int argc, char **argv) {
  if (argc < 2) {
    print_usage(stderr);
    return EXIT_USAGE;
  }
  if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
    print_usage(stdout);
    return 0;
  }
  if (!strcmp(argv[1], "--version")) {
    puts("everprof " EP_VERSION);
    return 0;
  }
  for (size_t i = 0; i < NUM_COMMANDS; ++i)
    if (!strcmp(argv[1], commands[i].name))
      return commands[i].run(argv + 1);
  fail("'%s' is not a command; see 'everprof --help'", argv[1]);
}

/// GLib's only fatal error is a lack of memory.
static void end_for_glib(const char *domain, GLogLevelFlags level,
                         const char *message, void *context) {
  (void)domain, (void)level, (void)message, (void)context;
  ep_out_of_memory();
}

int main(int argc, char **argv) {
  heed_children();
  g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, end_for_glib,
                    NULL);
  return finish_output(dispatch(argc, argv));
}
