// everprof run: runs a command, and reports however it has ended.

#include "commands.h"

#include "per_test/adapters.h"
#include "per_test/server.h"
#include "profile/finding.h"
#include "profile/test_folder.h"
#include "report/report.h"
#include "report_options.h"
#include "support/scratch.h"
#include "support/subprocess.h"
#include "support/supervisor.h"
#include "support/terminal.h"
#include "where.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>

#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct usage usage = {
    .arguments = "-- COMMAND [ARGUMENT...]",
    .summary =
        "Runs the command with LLVM_PROFILE_FILE set, passes signals on to "
        "it,\n"
        "and then reports as 'everprof report' does, even if it has been "
        "killed.\n"
        "Without --dir, the profiles replace those in everprof-profiles/. The\n"
        "status is the command's, or 128 plus its signal. If that is 0 and a "
        "file\n"
        "or a threshold was asked for, it is the report's.",
    .examples =
        "  everprof run --html coverage -- ctest --test-dir build\n"
        "  everprof run --per-test --fail-under-lines 80 -- python3 -m pytest",
    .takes_command = true};

enum { EXIT_SIGNALLED = 128 };

/// Tells `run --test` the prefix of the `run` that it is under.
#define PREFIX_VARIABLE "EVERPROF_RUN_PREFIX"

/// Locks the folder until this process ends. Fails only if another run is in
/// the way, and not where there are no locks.
static bool claim_folder(const char *folder, int how) {
  make_folders(folder);
  int fd = open(folder, O_RDONLY | O_CLOEXEC);
  if (fd < 0 || !flock(fd, how | LOCK_NB) || errno != EWOULDBLOCK)
    return true;
  close(fd);
  return false;
}

/// The default folder, or one beside it while another run is using that.
static const char *choose_folder(void) {
  const char *folder = DEFAULT_FOLDER;
  for (unsigned number = 2; !claim_folder(folder, LOCK_EX); ++number)
    folder = g_strdup_printf(DEFAULT_FOLDER ".%u", number);
  if (strcmp(folder, DEFAULT_FOLDER) != 0)
    warn("another run is using " DEFAULT_FOLDER ", so this one records in %s",
         folder);
  return folder;
}

static void remove_all(strings paths, bool are_tests) {
  for (size_t i = 0; i < paths.count; ++i) {
    const char *path = paths.items[i];
    const char *stuck = are_tests      ? remove_test(path)
                        : unlink(path) ? path
                                       : NULL;
    if (stuck)
      fail("cannot remove the old profile '%s': %s; choose another folder with "
           "--dir",
           stuck, strerror(errno));
  }
}

/// Empties the folder, and returns the new run's prefix.
static const char *begin_run(const char *folder) {
  struct recorded old = {0};
  find_recorded(folder, &old);
  remove_all(old.profiles, false);
  remove_all(old.outdated_profiles, false);
  remove_all(old.tests, true);
  remove_all(old.outdated_tests, true);
  remove_all(old.run_marks, false);
  const char *prefix = new_run_prefix(old.run_marks);
  struct output_file mark =
      create_output(g_strdup_printf("%s/.%s", folder, prefix));
  commit_output(&mark);
  return prefix;
}

/// That of the run above this one, if they share a folder.
static const char *inherited_prefix(const char *folder) {
  const char *prefix = g_intern_string(getenv(PREFIX_VARIABLE));
  return prefix && !strpbrk(prefix, "/%") &&
                 !g_strcmp0(getenv(RUN_VARIABLE), absolute(folder))
             ? prefix
             : "";
}

/// Returns the folder that the report is to be made from.
static const char *prepare_folder(const struct request *request,
                                  const char **prefix) {
  // Tests, and runs that name one folder, mean to share it.
  bool is_shared = request->folder || request->test;
  const char *folder = request->folder ? request->folder
                       : is_shared     ? DEFAULT_FOLDER
                                       : choose_folder();
  if (is_shared)
    claim_folder(folder, LOCK_SH);
  if (access(folder, W_OK | X_OK))
    fail("cannot write in '%s': %s; choose another folder with --dir", folder,
         strerror(errno));
  *prefix = is_shared ? inherited_prefix(folder) : begin_run(folder);
  set_variable(PREFIX_VARIABLE, *prefix);
  set_variable(RUN_VARIABLE, absolute(folder));
  return folder;
}

/// A pattern has no way to quote a percent sign.
static struct run_place record_in(const char *folder, const char *prefix,
                                  const char *test, const char *test_folder) {
  const char *path = absolute(folder);
  path = strchr(path, '%') ? scratch_link(path) : path;
  const char *pattern =
      test ? g_strconcat(path, test_folder + strlen(folder), "%m.profraw", NULL)
           : g_strconcat(path, g_str_has_suffix(path, "/") ? "" : "/", prefix,
                         "%m.profraw", NULL);
  set_variable("LLVM_PROFILE_FILE", pattern);
  return (struct run_place){path, prefix, pattern, test};
}

static void stop_serving(struct server server,
                         const struct report_options *options) {
  enum server_outcome outcome = stop_server(server);
  if (outcome == HAD_NO_TEST && options->is_per_test && !options->request.test)
    warn("no test has given its name; include <everprof/gtest.h> or its like, "
         "and "
         "let pytest keep the PYTHONPATH that it is given");
  else if (outcome != HAD_NO_TEST && outcome != HAD_TESTS)
    leave_out("some tests have not been recorded by name; run them again");
}

static void show_where(const struct request *request, const char *folder) {
  struct request own = *request;
  struct recorded recorded = {0};
  own.folder = folder;
  find_recorded(folder, &recorded);
  show_first_calls(own, recorded);
}

/// Cargo links a doctest without RUSTFLAGS, and then removes it. It needs the
/// runtime as any program does, and the report needs its binary.
static void prepare_doctests(const char *folder) {
  const char *flags = getenv("RUSTFLAGS"), *own = getenv("RUSTDOCFLAGS");
  if (!flags || !strstr(flags, "libeverprof.a"))
    return;
  GString *all = g_string_new(own ? own : "");
  g_auto(GStrv) words = g_strsplit(flags, " ", -1);
  for (char **it = words; *it; ++it)
    if (g_str_has_prefix(*it, "-Clink-arg=") &&
        !(own && strstr(own, "libeverprof.a")))
      g_string_append_printf(all, " %s", *it);
  // Cargo splits the variable at spaces.
  const char *path = absolute(folder);
  if (!strstr(all->str, "--persist-doctests"))
    g_string_append_printf(all,
                           " -Zunstable-options --persist-doctests=%s/doctests",
                           strchr(path, ' ') ? scratch_link(path) : path);
  set_variable("RUSTDOCFLAGS", all->str);
  g_string_free(all, true);
}

/// So that a test's runner sees a crash as one.
static void end_by_signal(int number) {
  remove_scratch();
  prctl(PR_SET_DUMPABLE, false);
  signal(number, SIG_DFL);
  raise(number);
}

int run_command(char **argv) {
  struct report_options options = read_report_options(argv, &usage, RUN);
  struct request *request = &options.request;
  char **command = (char **)options.arguments.items;
  if (!*command)
    fail("name a command after --; see 'everprof run --help'");
  const char *prefix, *folder = prepare_folder(request, &prefix);
  const char *test =
      request->test ? make_test_folder(folder, prefix, request->test) : NULL;
  struct server server =
      start_server(record_in(folder, prefix, request->test, test));
  prepare_doctests(folder);
  if (options.is_per_test)
    switch_on_adapters();

  int ending = supervise(command);
  int status = WIFEXITED(ending) ? WEXITSTATUS(ending)
                                 : EXIT_SIGNALLED + WTERMSIG(ending);
  bool only_records = test && !options.is_report_asked_for;
  if (status || only_records)
    failure_status = status;
  stop_serving(server, &options);
  if (test && WIFSIGNALED(ending))
    mark_as_signalled(test);
  if (only_records && WIFSIGNALED(ending))
    show_where(request, folder);
  if (test)
    fold_test(test);
  if (only_records && WIFSIGNALED(ending))
    end_by_signal(WTERMSIG(ending));
  if (only_records)
    return status;

  put_off_broken_pipe();
  if (WIFSIGNALED(ending))
    warn("'%s' was ended by signal %d (%s); reporting its counts so far",
         *command, WTERMSIG(ending), strsignal(WTERMSIG(ending)));
  if (WIFSIGNALED(ending))
    show_where(request, folder);
  request->test = NULL; // The other profiles in the folder are not this test's.
  request->folder = folder;
  int outcome = make_report(request);
  return status ? status : asks_for_result(request) ? outcome : 0;
}
