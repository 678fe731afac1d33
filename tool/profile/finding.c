#include "finding.h"

#include "support/files.h"
#include "test_folder.h"

#include <glib.h>
#include <stdlib.h>

const char **default_place(void) {
  static const char *place;
  place = is_folder(DEFAULT_FOLDER) ? DEFAULT_FOLDER : ".";
  return &place;
}

bool is_profile_name(const char *path) {
  return g_str_has_suffix(path, ".profraw");
}

bool is_folded_name(const char *path) {
  return !strcmp(base_name(path), TEST_COUNTS_FILE);
}

static bool has_counts(const char *path) {
  return is_profile_name(path) || is_folded_name(path) || is_log_name(path);
}

bool find_profiles(strings places, strings *paths) {
  bool complete = true;
  for (size_t i = 0; i < places.count; ++i)
    complete &= find_files(places.items[i], has_counts, paths);
  drop_repeated_files(paths);
  return complete;
}

bool is_log_name(const char *path) {
  return !strcmp(base_name(path), TEST_LOG_FILE);
}

/// Whether the file makes its folder that of a test.
static bool is_test_name(const char *path) {
  return !strcmp(base_name(path), TEST_NAME_FILE) || is_log_name(path);
}

enum {
  FOLDER_LENGTH = sizeof "run-12345678" - 1,
  PREFIX_LENGTH = sizeof "run-1234567812345678-" - 1
};

const char *new_run_prefix(strings marks) {
  char *prefix =
      g_strdup_printf("run-%08x%08x-", g_random_int(), g_random_int());
  if (marks.count)
    memmove(prefix, base_name(*marks.items) + 1, FOLDER_LENGTH);
  return prefix;
}

static bool has_prefix(const char *name) {
  return g_str_has_prefix(name, "run-") &&
         strspn(name + 4, "0123456789abcdef") == 16 &&
         name[PREFIX_LENGTH - 1] == '-';
}

static bool is_run_mark(const char *path) {
  const char *name = base_name(path);
  return *name == '.' && has_prefix(name + 1) && !name[1 + PREFIX_LENGTH];
}

static bool is_recorded(const char *path) {
  return is_profile_name(path) || is_test_name(path) || is_run_mark(path);
}

/// `marks` has the path of each mark, whole and without the run's number.
static bool is_outdated(GHashTable *marks, const char *folder, size_t length,
                        const char *name) {
  if (!has_prefix(name))
    return false;
  g_autofree char *mark =
      g_strdup_printf("%.*s.%.*s", (int)length, folder, PREFIX_LENGTH, name);
  bool is_current = g_hash_table_contains(marks, mark);
  mark[length + 1 + FOLDER_LENGTH] = '\0';
  return !is_current && g_hash_table_contains(marks, mark);
}

static void add_test(struct recorded *found, GHashTable *marks,
                     const char *folder) {
  const char *tests = g_strrstr(folder, "tests/");
  bool is_old = tests && is_outdated(marks, folder, (size_t)(tests - folder),
                                     tests + strlen("tests/"));
  strings *list = is_old ? &found->outdated_tests : &found->tests;
  EP_APPEND(*list, *folder ? folder : "./");
}

static void add_profile(struct recorded *found, GHashTable *marks,
                        const char *path) {
  const char *name = base_name(path);
  strings *list = is_outdated(marks, path, (size_t)(name - path), name)
                      ? &found->outdated_profiles
                      : &found->profiles;
  EP_APPEND(*list, path);
}

static bool is_of_a_test(const char *profile, GHashTable *folders) {
  char *folder = (char *)folder_of(profile);
  if (g_str_has_suffix(folder, "/" FOLDING_FOLDER "/"))
    folder[strlen(folder) - strlen(FOLDING_FOLDER "/")] = '\0';
  bool is_in_one = g_hash_table_contains(folders, folder);
  free(folder);
  return is_in_one;
}

bool find_recorded(const char *place, struct recorded *found) {
  strings paths = {0};
  bool complete = find_files(place, is_recorded, &paths);
  g_autoptr(GHashTable) marks = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < paths.count; ++i)
    if (is_run_mark(paths.items[i])) {
      g_hash_table_add(marks,
                       (char *)EP_APPEND(found->run_marks, paths.items[i]));
      g_hash_table_add(marks, g_strndup(paths.items[i],
                                        strlen(paths.items[i]) -
                                            (PREFIX_LENGTH - FOLDER_LENGTH)));
    }
  GHashTable *folders = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < paths.count; ++i)
    if (is_test_name(paths.items[i])) {
      const char *folder = folder_of(paths.items[i]);
      if (g_hash_table_contains(folders, folder))
        continue;
      add_test(found, marks, folder);
      g_hash_table_add(folders, (char *)folder);
    }
  for (size_t i = 0; i < paths.count; ++i)
    if (!is_of_a_test(paths.items[i], folders) && !is_run_mark(paths.items[i]))
      add_profile(found, marks, paths.items[i]);
  g_hash_table_destroy(folders);
  free(paths.items);
  return complete;
}
