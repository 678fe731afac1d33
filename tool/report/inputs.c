#include "inputs.h"

#include "saved/database.h"
#include "saved/origins.h"
#include "support/files.h"

/// A hidden one may be what a kill has left half written.
static bool is_visible(const char *path) {
  return *base_name(path) != '.' && !is_profile_name(path);
}

/// Its folder and its ending, which the shards of one job share.
static char *family_of(const char *path) {
  const char *name = base_name(path), *dot = strrchr(name, '.');
  return dot ? g_strdup_printf("%.*s*%s", (int)(name - path), path, dot) : NULL;
}

/// A damaged one is known by the company it keeps, or else by its name.
static void find_shards(const char *folder, strings *found) {
  strings files = {0}, others = {0};
  find_files(folder, is_visible, &files);
  g_autoptr(GHashTable) families =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  EP_FOR_EACH (it, files) {
    if (!is_saved_report(*it)) {
      EP_APPEND(others, *it);
      continue;
    }
    EP_APPEND(*found, *it);
    char *family = family_of(*it);
    if (family)
      g_hash_table_add(families, family);
  }
  EP_FOR_EACH (it, others) {
    g_autofree char *family = family_of(*it);
    if ((family && g_hash_table_contains(families, family)) ||
        (g_str_has_suffix(*it, ".db") && lacks_head(*it)))
      EP_APPEND(*found, *it);
  }
  free((void *)files.items);
  free((void *)others.items);
}

static bool is_same_file(const char *path, const char *other) {
  struct table seen = {0};
  bool is = other && is_new_file(&seen, other) && !is_new_file(&seen, path);
  free_table(&seen);
  return is;
}

/// Whether a shard has counts that the profiles in its folder lack.
static bool adds_to(const char *shard, const struct request *request,
                    struct origin_index *profiles) {
  if (is_same_file(shard, request->baseline))
    return false;
  enum overlap overlap = overlap_with(profiles, shard);
  if (overlap == SOME_OVERLAP && !is_same_file(shard, request->save)) {
    leave_out("'%s' was saved from profiles beside it that have changed since, "
              "so some counts may be in both; remove one or the other",
              shard);
    return true;
  }
  return overlap == NO_OVERLAP;
}

struct inputs find_inputs(const struct request *request, strings places) {
  struct inputs found = {0};
  struct recorded *recorded = &found.recorded;
  strings in_folders = {0};
  EP_FOR_EACH (it, places) {
    if (is_saved_report(*it) ||
        (g_str_has_suffix(*it, ".db") && !is_folder(*it)))
      EP_APPEND(found.saved, *it);
    else if (!find_recorded(*it, recorded))
      is_incomplete = true;
    if (request->inputs.count && is_folder(*it))
      find_shards(*it, &in_folders);
  }
  strings outdated = recorded->outdated_profiles.count
                         ? recorded->outdated_profiles
                         : recorded->outdated_tests;
  if (outdated.count)
    warn("what an earlier run has written since, such as '%s', is left out; to "
         "add runs up, give them --dir",
         *outdated.items);
  drop_repeated_files(&recorded->profiles);
  drop_repeated_files(&recorded->tests);
  struct origin_index profiles = {.recorded = recorded};
  for (size_t i = 0; i < in_folders.count; ++i)
    if (adds_to(in_folders.items[i], request, &profiles))
      EP_APPEND(found.saved, in_folders.items[i]);
  free((void *)in_folders.items);
  drop_repeated_files(&found.saved);
  return found;
}

strings places_of(struct request *request) {
  return request->inputs.count
             ? request->inputs
             : (strings){request->folder ? &request->folder : default_place(),
                         .count = 1};
}
