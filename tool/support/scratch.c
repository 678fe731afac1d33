#include "scratch.h"

#include "files.h"
#include "terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void make_folders(const char *path) {
  if (*path && g_mkdir_with_parents(path, 0777))
    fail("cannot make the folder '%s': %s; choose another", path,
         strerror(errno));
}

// What to remove at the end. A signal handler must find it all ready.
static const char *scratch_folder, *volatile unfinished_output;
static volatile sig_atomic_t scratch_count;
static int scratch_fd = -1;

static pid_t owner;

void remove_scratch(void) {
  if (getpid() != owner)
    return;
  if (unfinished_output)
    unlink(unfinished_output);
  for (int i = 0; i < scratch_count; ++i) {
    char name[16] = "", *digit = name + sizeof name - 1;
    for (int rest = i + 1; rest; rest /= 10)
      *--digit = (char)('0' + rest % 10);
    unlinkat(scratch_fd, digit, 0);
  }
  if (scratch_folder)
    rmdir(scratch_folder);
}

static void clean_up_and_die(int number) {
  remove_scratch();
  signal(number, SIG_DFL);
  raise(number);
}

static void remember_to_clean_up(void) {
  static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
  if (owner)
    return;
  owner = getpid();
  for (size_t i = 0; i < G_N_ELEMENTS(numbers); ++i)
    if (signal(numbers[i], clean_up_and_die) == SIG_IGN)
      signal(numbers[i], SIG_IGN);
  atexit(remove_scratch);
}

const char *scratch_path(void) {
  if (!scratch_folder) {
    remember_to_clean_up();
    // The name goes into file patterns and lists, so it must be a plain one.
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/' || strpbrk(parent, "%,\n"))
      parent = "/tmp";
    scratch_folder = mkdtemp(g_strdup_printf("%s/everprof-XXXXXX", parent));
    if (!scratch_folder ||
        (scratch_fd = open(scratch_folder, O_PATH | O_CLOEXEC)) < 0)
      fail("cannot make a folder in '%s': %s; set TMPDIR to a writable one",
           parent, strerror(errno));
  }
  return g_strdup_printf("%s/%d", scratch_folder, ++scratch_count);
}

const char *scratch_link(const char *path) {
  const char *link = scratch_path();
  if (symlink(absolute(path), link))
    fail("cannot make '%s': %s; set TMPDIR to another folder", link,
         strerror(errno));
  return link;
}

/// Follows the links at the end of `*path`. Returns the descriptor of this
/// process that they lead to, or else -1.
static int follow_links(const char **path) {
  enum { MOST_LINKS = 40 };
  if (!strcmp(*path, "-"))
    return STDOUT_FILENO;
  char target[PATH_MAX];
  ssize_t size;
  for (int links = 0; links < MOST_LINKS &&
                      (size = readlink(*path, target, sizeof target)) > 0;
       ++links) {
    const char *folder = folder_of(*path);
    char real[PATH_MAX], own[PATH_MAX];
    if (realpath(absolute(folder), real) && realpath("/proc/self/fd", own) &&
        !strcmp(real, own))
      return (int)strtol(base_name(*path), NULL, 10);
    *path = g_strdup_printf("%s%.*s", *target == '/' ? "" : folder, (int)size,
                            target);
  }
  return -1;
}

bool is_standard_output(const char *path) {
  return follow_links(&path) == STDOUT_FILENO;
}

/// Its name is random, since processes in containers can have the same ID.
static void open_temporary(struct output_file *file) {
  const char *folder = folder_of(file->path);
  make_folders(folder);
  remember_to_clean_up();
  struct stat old;
  bool replaces = !stat(file->path, &old);
  char *name = g_strdup_printf("%s.everprof-XXXXXX.part", folder);
  int fd = g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, replaces ? 0600 : 0666);
  if (fd < 0)
    return;
  unfinished_output = file->temporary = name;
  // Another group must not get the rights that the old one had.
  if (replaces && fchown(fd, old.st_uid, old.st_gid) &&
      fchown(fd, (uid_t)-1, old.st_gid))
    old.st_mode &= ~(mode_t)S_IRWXG | (old.st_mode & S_IRWXO) << 3;
  if (replaces)
    fchmod(fd, old.st_mode & ACCESSPERMS);
  file->stream = fdopen(fd, "w");
}

struct output_file create_output(const char *path) {
  struct output_file file = {path, NULL, NULL};
  struct stat status;
  int descriptor = follow_links(&file.path);
  if (descriptor >= 0) {
    // Opening it again would lose its position, and that it appends.
    end_progress();
    fflush(NULL);
    file.path = path;
    file.stream = fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "w");
  } else if (!lstat(file.path, &status) && !S_ISREG(status.st_mode)) {
    file.stream = fopen(path, "ae");
  } else {
    open_temporary(&file);
  }
  if (!file.stream)
    fail("cannot write '%s': %s; choose another place", path, strerror(errno));
  return file;
}

void commit_output(struct output_file *file) {
  bool failed = ferror(file->stream);
  failed |= fclose(file->stream) != 0;
  if ((failed && (file->temporary || !is_pipe_broken())) ||
      (file->temporary && rename(file->temporary, file->path)))
    fail("cannot write '%s': %s; choose another place", file->path,
         strerror(errno));
  unfinished_output = NULL;
}

void copy_to_output(const char *from, const char *path) {
  FILE *input = fopen(from, "re");
  struct output_file file = create_output(path);
  char buffer[1 << 16];
  while (input && !feof(input) && !ferror(input))
    fwrite(buffer, 1, fread(buffer, 1, sizeof buffer, input), file.stream);
  if (!input || ferror(input))
    fail("cannot read '%s': %s", from, strerror(errno));
  fclose(input);
  commit_output(&file);
}

void show_writing(const struct output_file *file, const char *what, size_t done,
                  size_t total) {
  if (file->temporary || !isatty(fileno(file->stream)))
    show_progress(what, done, total);
}
