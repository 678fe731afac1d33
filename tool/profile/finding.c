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

bool find_profiles(strings places, strings *paths) {
  bool complete = true;
  for (size_t i = 0; i < places.count; ++i)
    complete &= find_files(places.items[i], is_profile_name, paths);
  drop_repeated_files(paths);
  return complete;
}

static bool is_test_name(const char *path) {
  return !strcmp(base_name(path), TEST_NAME_FILE);
}

static bool is_recorded(const char *path) {
  return is_profile_name(path) || is_test_name(path);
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
  GHashTable *folders = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < paths.count; ++i)
    if (is_test_name(paths.items[i])) {
      const char *folder = folder_of(paths.items[i]);
      EP_APPEND(found->tests, *folder ? folder : "./");
      g_hash_table_add(folders, (char *)folder);
    }
  for (size_t i = 0; i < paths.count; ++i)
    if (!is_of_a_test(paths.items[i], folders))
      EP_APPEND(found->profiles, paths.items[i]);
  g_hash_table_destroy(folders);
  free(paths.items);
  return complete;
}
