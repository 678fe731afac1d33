#include "reruns.h"

#include "profile/folded.h"
#include "profile/test_folder.h"
#include "support/files.h"

struct run {
  const char *folder;
  char *name;
  struct timespec start;
  size_t index;
};

static int by_name_and_age(const void *left, const void *right) {
  const struct run *a = left, *b = right;
  int order = g_strcmp0(a->name, b->name);
  order = order ? order : EP_COMPARE(b->start.tv_sec, a->start.tv_sec);
  return order ? order : EP_COMPARE(b->start.tv_nsec, a->start.tv_nsec);
}

/// `builds` has the first build that has been seen at each path. Returns
/// whether the run has another. If it cannot be read, the report will say so.
static bool has_other_build(const struct run *run, struct table *builds) {
  g_autofree char *path = g_strconcat(run->folder, TEST_COUNTS_FILE, NULL);
  struct bytes copy;
  struct modules modules = {.go_by_path = true};
  folded_modules parts = {0};
  read_folded(path, &copy, &modules, &parts);
  struct table own = {0};
  bool has = false;
  for (size_t i = 0; i < parts.count; ++i) {
    const struct module *it = parts.items[i].module;
    uint64_t build = hash_of_build_id(&it->identity) ^ it->identity.records;
    for (size_t j = 0; j < it->paths.count; ++j) {
      uint64_t place = ep_hash_string(0, it->paths.items[j]);
      // One run may itself build several programs at one path.
      if (add_hash(builds, place))
        add_hash(&own, place);
      if (find_index(own, place) != NOT_FOUND)
        add_hash(builds, ep_hash(place, build));
      has |= find_index(*builds, ep_hash(place, build)) == NOT_FOUND;
    }
  }
  free_table(&own);
  free(parts.items);
  free_mapped_or_copied(copy);
  return has;
}

void drop_replaced_runs(strings *folders) {
  EP_LIST(struct run) runs = {0};
  for (size_t i = 0; i < folders->count; ++i) {
    g_autofree char *path =
        g_strconcat(folders->items[i], TEST_NAME_FILE, NULL);
    struct run it = {folders->items[i], .index = i};
    struct stat status;
    if (stat(path, &status) || !(it.name = read_test_name(it.folder)))
      continue;
    it.start = status.st_mtim;
    EP_APPEND(runs, it);
  }
  EP_SORT(runs, by_name_and_age);
  for (size_t first = 0, end = 0; first < runs.count; first = end) {
    while (end < runs.count &&
           !strcmp(runs.items[end].name, runs.items[first].name))
      ++end;
    struct table builds = {0};
    for (size_t i = first; end - first > 1 && i < end; ++i)
      if (has_other_build(&runs.items[i], &builds))
        folders->items[runs.items[i].index] = NULL;
    free_table(&builds);
  }
  size_t kept = 0;
  for (size_t i = 0; i < folders->count; ++i)
    if (folders->items[i])
      folders->items[kept++] = folders->items[i];
  folders->count = kept;
  for (size_t i = 0; i < runs.count; ++i)
    g_free(runs.items[i].name);
  free(runs.items);
}
