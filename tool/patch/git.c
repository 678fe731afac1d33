#include "git.h"

#include "support/files.h"
#include "support/scratch.h"
#include "support/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define GIT(folder, ...)                                                       \
  ((const char *[]){"git", "-C", folder, __VA_ARGS__, NULL})

#define OWN_INDEX                                                              \
  "-c", "core.splitIndex=false", "-c", "core.hooksPath=/dev/null"
#define SUBMODULE_MODE "160000"

static const char *first_line(char *text) { return strsep(&text, "\n"); }

/// Returns the output without its last line break, or null.
static const char *ask(const char *const *argv, char **errors) {
  char *output = capture(argv, errors);
  if (output && g_str_has_suffix(output, "\n"))
    output[strlen(output) - 1] = '\0';
  return output;
}

static void run(const char *const *argv, int input, int output) {
  char *errors;
  if (!execute(argv, input, output, &errors))
    fail("git cannot say what has changed (%s); repair the checkout, or leave "
         "out --diff",
         first_line(errors));
}

/// Returns the output, to be read from its start.
static FILE *run_and_open(const char *const *argv) {
  int output = open_buffer();
  run(argv, STDIN_FILENO, output);
  FILE *stream = ep_check_memory(fdopen(output, "r"));
  if (fseek(stream, 0, SEEK_SET))
    fail("cannot read what git has written: %s", strerror(errno));
  return stream;
}

struct base find_base(const char *folder, const char *ref) {
  char *errors;
  struct base base = {
      ref, .top = ask(GIT(folder, "rev-parse", "--show-toplevel"), &errors)};
  if (!base.top)
    fail("--diff needs git and a checkout, and '%s' will not do (%s); run this "
         "in one, or name one with --root",
         folder, first_line(errors));
  const char *commit =
      ask(GIT(base.top, "rev-parse", "--verify", "--quiet", "--end-of-options",
              g_strdup_printf("%s^{commit}", ref)),
          &errors);
  if (!commit)
    fail("--diff names '%s', which is no commit in '%s'; fetch it, or name a "
         "branch such as origin/main",
         ref, base.top);
  base.commit = ask(GIT(base.top, "merge-base", commit, "HEAD"), &errors);
  if (!base.commit)
    fail("'%s' and HEAD have no commit in common; if the clone is shallow, get "
         "its history with 'git fetch --unshallow'",
         ref);
  return base;
}

/// Runs git for names that each end in a null.
static strings list_names(const char *const *argv) {
  FILE *list = run_and_open(argv);
  strings names = {0};
  char *name = NULL;
  for (size_t room = 0; getdelim(&name, &room, '\0', list) > 0;)
    EP_APPEND(names, g_strdup(name));
  free(name);
  fclose(list);
  return names;
}

static bool is_source(const struct base *base, const char *name,
                      struct change_query query) {
  g_autofree char *path = g_strdup_printf("%s/%s", base->top, name);
  return query.is_source(path, query.context);
}

/// The sources that git neither tracks nor ignores, outside build folders.
static strings list_untracked(const struct base *base,
                              struct change_query query) {
  strings names = list_names(
      GIT(base->top, "ls-files", "-z", "--others", "--exclude-standard"));
  size_t kept = 0;
  for (size_t i = 0; i < names.count; ++i)
    if (is_source(base, names.items[i], query) &&
        !is_in_build_folder(base->top, names.items[i]))
      names.items[kept++] = names.items[i];
  names.count = kept;
  return names;
}

/// Has git use a copy of the index from now on, with these files added.
static void add_to_own_index(const struct base *base, strings names) {
  char *errors;
  const char *index = ask(GIT(base->top, "rev-parse", "--git-path", "index"),
                          &errors),
             *copy = scratch_path();
  index = index && *index != '/' ? g_strdup_printf("%s/%s", base->top, index)
                                 : index;
  struct stat status;
  if (index && !stat(index, &status)) {
    copy_to_output(index, copy);
    // Git trusts the times of only those files that are older than the index.
    utimensat(AT_FDCWD, copy,
              (struct timespec[]){status.st_atim, status.st_mtim}, 0);
  }
  setenv("GIT_INDEX_FILE", copy, 1);

  // Any hash will do: with no times in the entry, git reads the file itself.
  int input = open_buffer();
  for (size_t i = 0; i < names.count; ++i)
    dprintf(input, "100644 %s\t%s%c", base->commit, names.items[i], '\0');
  lseek(input, 0, SEEK_SET);
  run(GIT(base->top, OWN_INDEX, "update-index", "-z", "--index-info"), input,
      STDERR_FILENO);
  close(input);
}

/// A pattern for git that takes in the file. There may be too many names for
/// one command.
static const char *pattern_for(const char *name) {
  const char *dot = strrchr(base_name(name), '.');
  bool is_plain = dot && dot[1];
  for (const char *it = dot; is_plain && *++it;)
    is_plain = g_ascii_isalnum(*it);
  return is_plain ? g_strconcat("*", dot, NULL)
                  : g_strconcat(":(literal)", name, NULL);
}

static void read_sources(const struct base *base, strings patterns,
                         struct change_query query, changes *all) {
  // Unlike `diff`, `diff-index` heeds few of the user's settings, and does not
  // refresh the index.
  const char *const *start = GIT(
      base->top, "diff-index", "--unified=0", "--find-renames", "-l0", "--text",
      query.wants_everything ? "--ignore-cr-at-eol" : "--ignore-all-space",
      "--ignore-submodules", base->commit, "--");
  strings argv = {0};
  for (; *start; ++start)
    EP_APPEND(argv, *start);
  for (size_t i = 0; i < patterns.count; ++i)
    EP_APPEND(argv, patterns.items[i]);
  EP_APPEND(argv, NULL);
  FILE *diff = run_and_open(argv.items);
  parse_diff(diff, base, all);
  fclose(diff);
  free((void *)argv.items);
}

/// Returns null, after a message unless it is not checked out at all.
static const struct base *find_submodule(const struct base *outer,
                                         const char *name, const char *commit) {
  struct base base = {outer->ref, g_strdup_printf("%s/%s", outer->top, name),
                      commit};
  if (access(g_strconcat(base.top, "/.git", NULL), F_OK))
    return NULL;
  char *errors;
  base.commit =
      commit[strspn(commit, "0")]
          ? ask(GIT(base.top, "rev-parse", "--verify", "--quiet",
                    g_strconcat(commit, "^{commit}", NULL)),
                &errors)
          : ask(GIT(base.top, "hash-object", "-t", "tree", "/dev/null"),
                &errors);
  if (base.commit)
    return memcpy(allocate(sizeof base), &base, sizeof base);
  leave_out("the submodule '%s' lacks the commit %s, so its changes are left "
            "out; run 'git fetch --unshallow' there",
            shortened(base.top), commit);
  return NULL;
}

static void add_changes(const struct base *base, struct change_query query,
                        changes *all) {
  strings untracked = list_untracked(base, query);
  if (untracked.count || query.wants_everything)
    add_to_own_index(base, untracked);
  // Or else a file that has only been touched would seem to have changed.
  if (query.wants_everything)
    run(GIT(base->top, OWN_INDEX, "update-index", "-q", "--unmerged",
            "--refresh"),
        STDIN_FILENO, STDERR_FILENO);
  // Each entry is ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS", and then the name.
  strings entries =
      list_names(GIT(base->top, "diff-index", "--raw", "-z",
                     "--ignore-submodules=none", base->commit, "--"));
  strings patterns = {0}, submodules = {0};
  for (size_t i = 0; i + 1 < entries.count; i += 2) {
    g_auto(GStrv) fields = g_strsplit(entries.items[i], " ", -1);
    const char *name = entries.items[i + 1];
    if (g_strv_length(fields) > 2 && !strcmp(fields[1], SUBMODULE_MODE)) {
      EP_APPEND(submodules, name);
      EP_APPEND(submodules, strcmp(*fields, ":" SUBMODULE_MODE)
                                ? "0"
                                : g_strdup(fields[2]));
    } else if (is_source(base, name, query)) {
      if (!has_string(patterns, pattern_for(name)))
        EP_APPEND(patterns, pattern_for(name));
    } else if (query.wants_everything) {
      EP_APPEND(*all, (struct change){base, {name, name}, .is_unread = true});
    }
  }
  if (patterns.count)
    read_sources(base, patterns, query, all);

  // A hook has these set for the outer checkout.
  unsetenv("GIT_INDEX_FILE");
  if (submodules.count)
    unsetenv("GIT_DIR");
  for (size_t i = 0; i < submodules.count; i += 2) {
    const char *name = submodules.items[i];
    const struct base *inner =
        find_submodule(base, name, submodules.items[i + 1]);
    if (inner)
      add_changes(inner, query, all);
    else if (query.wants_everything)
      EP_APPEND(*all, (struct change){base, {name, name}, .is_unread = true});
  }
}

changes read_changes(const struct base *base, struct change_query query) {
  unsetenv("GIT_DIFF_OPTS");
  unsetenv("GIT_LITERAL_PATHSPECS");
  unsetenv("GIT_GLOB_PATHSPECS");
  setenv("GIT_OPTIONAL_LOCKS", "0", 1);
  changes all = {0};
  add_changes(base, query, &all);
  return all;
}

const char *path_of(const struct change *change, enum side side) {
  return change->names[side]
             ? g_strdup_printf("%s/%s", change->base->top, change->names[side])
             : NULL;
}

const char *copy_from_base(const struct change *change) {
  struct output_file copy = create_output(scratch_path());
  run(GIT(change->base->top, "cat-file", "blob",
          g_strdup_printf("%s:%s", change->base->commit,
                          change->names[BEFORE])),
      STDIN_FILENO, fileno(copy.stream));
  commit_output(&copy);
  return copy.path;
}

bool compare_files(const char *old, const char *new, struct change *change) {
  int output = open_buffer();
  char *errors;
  // Its status is 1 if they differ.
  execute((const char *[]){"git", "diff", "--no-index", "--no-color",
                           "--no-ext-diff", "--no-textconv", "--text",
                           "--patience", "--unified=0",
                           "--inter-hunk-context=0", "--", old, new, NULL},
          STDIN_FILENO, output, &errors);
  FILE *diff = ep_check_memory(fdopen(output, "r"));
  changes all = {0};
  if (!fseek(diff, 0, SEEK_SET))
    parse_diff(diff, NULL, &all);
  fclose(diff);
  *change = all.count ? *all.items : (struct change){0};
  free(all.items);
  return !*errors;
}
