// Finds the very binary that each module's profiles came from: by its build ID
// or, failing that, by its function records.

#include "report.h"

#include "../binary/facts.h"
#include "../output.h"

#include <stdlib.h>
#include <unistd.h>

struct candidate {
  const char *path;
  bool is_read;
  struct facts facts; ///< Zeros if it cannot be read.
};

struct search {
  const struct module *module;
  const char *found;
  // Near misses, in case nothing is found.
  const char *rebuilt, *unmapped;
};

static bool is_same_build(const struct module *module,
                          const struct facts *facts) {
  const struct identity *wanted = &module->identity, *actual = &facts->identity;
  if (wanted->build_id_size && actual->build_id_size)
    return !memcmp(wanted->build_id, actual->build_id, sizeof wanted->build_id);
  if (facts->stock_names_size)
    return !module->paths.count &&
           module->names_size == facts->stock_names_size;
  return facts->has_counters &&
         (module->is_correlated ||
          wanted->records ==
              facts->records[ep_raw_version(module->version) - EP_OLDEST_RAW]);
}

static bool has_its_name(const struct module *module, const char *path) {
  for (size_t i = 0; i < module->paths.count; ++i)
    if (!strcasecmp(base_name(module->paths.items[i]), base_name(path)))
      return true;
  return false;
}

static void consider(struct search *search, struct candidate *candidate) {
  struct bytes file;
  if (search->found)
    return;
  if (!candidate->is_read && !map_file(candidate->path, &file)) {
    if (read_facts(file, &candidate->facts))
      candidate->facts = (struct facts){0};
    unmap_file(file);
  }
  candidate->is_read = true;

  const struct module *module = search->module;
  bool is_named = has_its_name(module, candidate->path);
  bool is_same =
      is_same_build(module, &candidate->facts) &&
      (is_named || !module->is_correlated || module->identity.build_id_size);
  if (is_same &&
      (candidate->facts.has_coverage_records || module->version & EP_KIND_IR))
    search->found = candidate->path;
  else if (is_same)
    search->unmapped = candidate->path;
  else if (is_named && candidate->facts.container != NOT_BINARY)
    search->rebuilt = candidate->path;
}

/// Under wine, the drive Z is the root folder.
static const char *local_path(const char *path) {
  if (strncasecmp(path, "Z:\\", 3) != 0)
    return path;
  char *local = format("%s", path + 2);
  for (char *it = local; (it = strchr(it, '\\'));)
    *it = '/';
  return local;
}

static bool is_linked_file(const char *path) {
  return is_linked(container_at(path));
}

typedef LIST(struct candidate) candidates;

static candidates list_candidates(const struct report_options *options) {
  strings paths = {0};
  for (size_t i = 0; i < options->objects.count; ++i)
    APPEND(paths, options->objects.items[i]);
  for (size_t i = 0; i < options->search_path.count; ++i)
    find_files(options->search_path.items[i], is_linked_file, &paths);
  candidates list = {0};
  for (size_t i = 0; i < paths.count; ++i)
    APPEND(list, (struct candidate){.path = paths.items[i]});
  return list;
}

static void name_failure(struct report *report, const struct search *search) {
  const struct module *module = search->module;
  if (search->unmapped)
    LEAVE_OUT(report,
              "'%s' has no coverage mapping, and is left out; compile it with "
              "-fcoverage-mapping, or name the "
              "folder of a copy that is not stripped with --search-path",
              search->unmapped);
  else if (search->rebuilt)
    LEAVE_OUT(report,
              "'%s' has been rebuilt since '%s' was recorded, so that build is "
              "left out; remove its profiles and run it again, "
              "or name the folder of the old binary with --search-path",
              search->rebuilt, module->first_profile);
  else if (module->paths.count)
    LEAVE_OUT(report,
              "the binary '%s' is missing, and is left out; name the folder "
              "that it is in now with --search-path",
              module_name(module));
  else
    LEAVE_OUT(report,
              "'%s' has a profile from stock's runtime, which does not say of "
              "which binary; name that with --object or --search-path",
              module->first_profile);
}

void locate_binaries(struct report *report) {
  size_t count = report->modules.list.count;
  report->binaries = allocate(count * sizeof *report->binaries);
  candidates others = list_candidates(&report->options);
  for (size_t i = 0; i < count; ++i) {
    show_progress("Finding binaries", i, count);
    const struct module *module = report->modules.list.items[i];
    struct search search = {.module = module};
    if (module->version & EP_KIND_IR && !module->is_correlated)
      continue;
    for (size_t j = 0; j < module->paths.count; ++j)
      consider(&search,
               &(struct candidate){.path = local_path(module->paths.items[j])});
    // Only a binary that has been renamed makes it worth reading them all.
    for (int any_name = 0; any_name < 2; ++any_name)
      for (size_t j = 0; j < others.count && !search.found; ++j)
        if (any_name || has_its_name(module, others.items[j].path))
          consider(&search, &others.items[j]);
    report->binaries[i] = search.found;
    if (!search.found)
      name_failure(report, &search);
  }
  free(others.items);
}
