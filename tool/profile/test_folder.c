#include "test_folder.h"

#include "finding.h"
#include "folded.h"
#include "support/scratch.h"
#include "support/terminal.h"
#include "whole_profiles.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

const char *make_test_folder(const char *parent, const char *run,
                             const char *name) {
  const char *folder =
      g_strdup_printf("%s/tests/%s%s/", parent, run, g_uuid_string_random());
  if (!name)
    return folder;
  struct output_file file =
      create_output(g_strdup_printf("%s" TEST_NAME_FILE, folder));
  fprintf(file.stream, "%s\n", name);
  commit_output(&file);
  return folder;
}

/// Where there are no locks, it goes on without.
static int lock_folder(const char *folder, int how) {
  int fd = open(folder, O_RDONLY | O_CLOEXEC);
  if (fd >= 0)
    flock(fd, how);
  return fd;
}

static void unlock_folder(int fd) {
  if (fd >= 0)
    close(fd);
}

static strings profiles_in(const char *folder) {
  strings paths = {0};
  find_files(folder, is_profile_name, &paths);
  return paths;
}

/// Adds all of a file, or else nothing.
static bool add_file(struct sums *sums, struct modules *modules,
                     const char *path) {
  static struct reader reader;
  struct whole_profiles reading;
  if (read_profiles(path, &reader, &reading))
    return false;
  bool is_fit = !reading.fault && !reading.is_live;
  for (size_t i = 0; i < reading.whole.count; ++i) {
    const struct ep_header *it = &reading.whole.items[i].profile.header;
    is_fit &= !(it->version & EP_KIND_IR) && !lacks_records(it);
  }
  for (size_t i = 0; is_fit && i < reading.whole.count; ++i) {
    const struct ep_profile *it = &reading.whole.items[i].profile;
    const struct module *module = module_of(modules, &reader, it, path);
    add_profile_counts(sum_for(sums, module), module, &reader, it);
  }
  if (is_fit && reader.error)
    fail("cannot read '%s': %s; the test's profiles stay as they are", path,
         reader.error);
  close_reader(&reader);
  free(reading.whole.items);
  return is_fit;
}

/// A process that has just started may have taken the name again.
static void move_back(const char *moved, const char *path) {
  if (renameat2(AT_FDCWD, moved, AT_FDCWD, path, RENAME_NOREPLACE) &&
      rename(moved, g_strdup_printf("%s%s.profraw", folder_of(path),
                                    g_uuid_string_random())))
    fail("cannot move '%s': %s; the test's profiles stay as they are", moved,
         strerror(errno));
}

void fold_test(const char *folder) {
  int lock = lock_folder(folder, LOCK_EX);
  const char *folding = g_strdup_printf("%s" FOLDING_FOLDER, folder);
  strings paths = profiles_in(folder), folded = {0};
  struct modules modules = {.go_by_path = true};
  struct sums sums = {0};
  if (paths.count)
    make_folders(folding);
  // A file is moved before it is read, so that no new process can join it.
  for (size_t i = 0; i < paths.count; ++i) {
    const char *moved = g_strdup_printf("%s/%zu.profraw", folding, i);
    if (rename(paths.items[i], moved))
      continue;
    if (add_file(&sums, &modules, moved))
      EP_APPEND(folded, moved);
    else
      move_back(moved, paths.items[i]);
  }
  if (folded.count) {
    const GString *bytes = fold_sums(&sums);
    struct output_file file =
        create_output(g_strdup_printf("%s" TEST_COUNTS_FILE, folder));
    fwrite(bytes->str, 1, bytes->len, file.stream);
    commit_output(&file);
  }
  for (size_t i = 0; i < folded.count; ++i)
    unlink(folded.items[i]);
  rmdir(folding);
  free(folded.items);
  free_sums(&sums);
  unlock_folder(lock);
}

char *read_test_name(const char *folder) {
  g_autofree char *path = g_strconcat(folder, TEST_NAME_FILE, NULL);
  struct bytes file;
  if (map_file(path, &file))
    return NULL;
  char *name = text_of(file);
  unmap_file(file);
  name[strcspn(name, "\r\n")] = '\0';
  make_printable(name);
  return name;
}

const char *read_folded(const char *path, struct bytes *file,
                        struct modules *modules, folded_modules *parts) {
  const char *fault = map_or_copy_file(path, file);
  return fault ? fault : unfold_file(*file, path, modules, parts);
}

static const char *file_if_there(const char *folder, const char *name) {
  char *path = g_strconcat(folder, name, NULL);
  if (!access(path, F_OK))
    return path;
  g_free(path);
  return NULL;
}

void mark_as_signalled(const char *folder) {
  struct output_file file =
      create_output(g_strconcat(folder, TEST_SIGNALLED_FILE, NULL));
  commit_output(&file);
}

bool was_signalled(const char *folder) {
  g_autofree char *path = (char *)file_if_there(folder, TEST_SIGNALLED_FILE);
  return path;
}

struct recorded_test open_test(const char *folder) {
  struct recorded_test test = {.lock = lock_folder(folder, LOCK_SH),
                               .counts =
                                   file_if_there(folder, TEST_COUNTS_FILE),
                               .log = file_if_there(folder, TEST_LOG_FILE),
                               .profiles = profiles_in(folder)};
  test.name = read_test_name(folder);

  size_t kept = 0;
  for (size_t i = 0; i < test.profiles.count; ++i)
    if (!test.counts || !g_str_has_suffix(folder_of(test.profiles.items[i]),
                                          "/" FOLDING_FOLDER "/"))
      test.profiles.items[kept++] = test.profiles.items[i];
  test.profiles.count = kept;
  return test;
}

void close_test(struct recorded_test *test) {
  unlock_folder(test->lock);
  free(test->profiles.items);
  g_free(test->name);
}

const char *remove_test(const char *folder) {
  strings paths = profiles_in(folder);
  static const char *const others[] = {TEST_COUNTS_FILE, TEST_SIGNALLED_FILE,
                                       TEST_LOG_FILE, TEST_NAME_FILE};
  for (size_t i = 0; i < G_N_ELEMENTS(others); ++i)
    EP_APPEND(paths, g_strconcat(folder, others[i], NULL));
  for (size_t i = 0; i < paths.count; ++i)
    if (unlink(paths.items[i]) && errno != ENOENT)
      return paths.items[i];
  rmdir(g_strdup_printf("%s" FOLDING_FOLDER, folder));
  rmdir(folder);
  free(paths.items);
  return NULL;
}
