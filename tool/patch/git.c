#include "git.h"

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

strings list_untracked(const struct base *base) {
  FILE *list = run_and_open(
      GIT(base->top, "ls-files", "-z", "--others", "--exclude-standard"));
  strings names = {0};
  char *name = NULL;
  for (size_t room = 0; getdelim(&name, &room, '\0', list) > 0;)
    EP_APPEND(names, g_strdup(name));
  free(name);
  fclose(list);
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
  run(GIT(base->top, "-c", "core.splitIndex=false", "-c",
          "core.hooksPath=/dev/null", "update-index", "-z", "--index-info"),
      input, STDERR_FILENO);
  close(input);
}

/// From what follows "--- " or "+++ ". Git quotes a name as C does, and puts a
/// tab after one that has a space.
static const char *parse_name(char *text) {
  text[strcspn(text, "\t\n")] = '\0';
  if (*text == '"') {
    text[strlen(text) - 1] = '\0';
    return g_strcompress(text + strlen("\"a/"));
  }
  return strcmp(text, "/dev/null") != 0 ? g_strdup(text + strlen("a/")) : NULL;
}

/// From "@@ -3,2 +4 @@".
static struct hunk parse_hunk(char *text) {
  struct hunk hunk;
  text += strlen("@@");
  for (enum side side = BEFORE; side < SIDES; ++side) {
    struct stretch *it = &hunk.sides[side];
    it->first = (uint32_t)strtoul(text + strlen(" -"), &text, 10);
    it->count = *text == ',' ? (uint32_t)strtoul(text + 1, &text, 10) : 1;
  }
  return hunk;
}

static changes parse_diff(FILE *diff) {
  changes all = {0};
  char *line = NULL;
  // So many lines of text are to come, and they may look like anything.
  uint64_t in_hunk = 0;
  for (size_t room = 0; getline(&line, &room, diff) > 0;) {
    struct change *last = all.count ? &all.items[all.count - 1] : NULL;
    if (in_hunk) {
      in_hunk -= *line == '+' || *line == '-';
    } else if (g_str_has_prefix(line, "--- ")) {
      EP_APPEND(all, (struct change){.names[BEFORE] = parse_name(line + 4)});
    } else if (last && g_str_has_prefix(line, "+++ ")) {
      last->names[AFTER] = parse_name(line + 4);
    } else if (last && g_str_has_prefix(line, "@@ -")) {
      struct hunk hunk = parse_hunk(line);
      in_hunk = (uint64_t)hunk.sides[BEFORE].count + hunk.sides[AFTER].count;
      EP_APPEND(last->hunks, hunk);
    }
  }
  free(line);
  return all;
}

changes read_changes(const struct base *base, strings untracked) {
  if (untracked.count)
    add_to_own_index(base, untracked);
  // Unlike `diff`, `diff-index` heeds few of the user's settings, and does not
  // refresh the index.
  unsetenv("GIT_DIFF_OPTS");
  FILE *diff = run_and_open(GIT(
      base->top, "diff-index", "--unified=0", "--find-renames", "-l0", "--text",
      "--ignore-cr-at-eol", "--ignore-submodules", base->commit, "--"));
  changes all = parse_diff(diff);
  fclose(diff);
  return all;
}

const char *copy_from_base(const struct base *base, const char *name) {
  struct output_file copy = create_output(scratch_path());
  run(GIT(base->top, "cat-file", "blob",
          g_strdup_printf("%s:%s", base->commit, name)),
      STDIN_FILENO, fileno(copy.stream));
  commit_output(&copy);
  return copy.path;
}
