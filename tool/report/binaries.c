#include "binaries.h"

#include "candidates.h"
#include "support/terminal.h"

#include <stdlib.h>
#include <unistd.h>

struct search {
  const struct module *module;
  struct candidate found; ///< Its path is null until there is one.
  /// Another program that fits as well as that.
  const char *rival;
  // Near misses, in case nothing is found.
  struct candidate rebuilt, unmapped, unreadable;
};

static bool is_same_build(const struct module *module,
                          const struct instrumentation *facts) {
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

/// `is_named` says that it has the name that a label gives.
static void consider(struct search *search, struct candidate *candidate,
                     bool is_named) {
  read_candidate(candidate);
  const struct module *module = search->module;
  const struct instrumentation *facts = &candidate->facts;
  bool is_same =
      is_linked(facts->container) && is_same_build(module, facts) &&
      (is_named || !module->is_correlated || module->identity.build_id_size);
  if (is_same && !facts->has_coverage_records && !is_pgo(module))
    search->unmapped = *candidate;
  else if (is_same && !search->found.path)
    search->found = *candidate;
  else if (is_same && candidate->units_hash != search->found.units_hash)
    search->rival = candidate->path;
  else if (!is_same && is_named && !candidate->fault)
    search->rebuilt = *candidate;
  else if (!is_same && is_named && !access(candidate->path, F_OK))
    search->unreadable = *candidate;
}

/// Tries the candidates that have the name of the binary in a label.
static void try_namesakes(struct search *search, struct candidates *candidates,
                          bool only_objects) {
  const strings *labels = &search->module->paths;
  for (size_t i = 0; i < labels->count && !search->found.path; ++i) {
    candidate_list named = candidates_named(candidates, labels->items[i]);
    // With many of one name, the search by identity is the shorter.
    enum { FEW = 8 };
    if (named.count > FEW && search->module->identity.build_id_size)
      continue;
    for (size_t j = 0; j < named.count; ++j)
      if (!only_objects || named.items[j]->origin != FOR_SEARCH)
        consider(search, named.items[j], true);
  }
}

static void find_binary(struct search *search, struct candidates *candidates,
                        const struct paths *paths) {
  const strings *labels = &search->module->paths;
  // A path outside the root differs from host to host, so a copy that the user
  // has named is better, if a build ID leaves no doubt.
  if (search->module->identity.build_id_size && labels->count &&
      *name_from_root(paths, *labels->items) == '/')
    try_namesakes(search, candidates, true);
  for (size_t i = 0; i < labels->count && !search->found.path; ++i)
    consider(search, &(struct candidate){.path = labels->items[i]}, true);
  try_namesakes(search, candidates, false);
  if (search->found.path)
    return;
  candidate_list like = candidates_like(candidates, search->module);
  for (size_t i = 0; i < like.count && !search->rival; ++i)
    consider(search, like.items[i], false);
  free(like.items);
}

static void name_stripped(const char *path) {
  leave_out("'%s' is stripped, and has no coverage mapping, so it is left "
            "out; " KEEP_MAPPING ", or name the folder of a copy that is not "
            "stripped with --search-path",
            path);
}

static void name_failure(const struct search *search) {
  const struct module *module = search->module;
  if (search->rival)
    leave_out("'%s' could be of '%s' or of '%s', and is left out; link them "
              "with a build ID, or report on each by itself",
              module->first_profile, search->found.path, search->rival);
  else if (search->unmapped.facts.has_lost_mapping)
    name_stripped(search->unmapped.path);
  else if (search->unmapped.path)
    leave_out("'%s' has no coverage mapping, and is left out; compile it with "
              "-fcoverage-mapping, or name the "
              "folder of a copy that is not stripped with --search-path",
              search->unmapped.path);
  else if (search->rebuilt.path)
    leave_out("'%s' has been rebuilt since '%s' was recorded, so that build is "
              "left out; remove its profiles and run it again, "
              "or name the folder of the old binary with --search-path",
              search->rebuilt.path, module->first_profile);
  else if (search->unreadable.path)
    leave_out("cannot read '%s': %s; it is left out; name the folder of a "
              "sound copy with --search-path",
              search->unreadable.path, search->unreadable.fault);
  else if (module->paths.count)
    leave_out("the binary '%s' is missing, and is left out; name the folder "
              "that it is in now with --search-path",
              module_name(module));
  else
    leave_out("'%s' has a profile from stock's runtime, which does not say of "
              "which binary; name that with --object or --search-path",
              module->first_profile);
}

/// The binaries that are in the report, and those that have been named as left
/// out. A copy of one is not another.
struct known {
  struct table files;
  struct table builds;
};

static bool is_new(struct known *known, const struct candidate *candidate) {
  const struct instrumentation *facts = &candidate->facts;
  bool is_new = is_new_file(&known->files, candidate->path);
  if (!facts->has_coverage_records && !facts->has_lost_mapping)
    return is_new;
  uint64_t build = facts->identity.build_id_size
                       ? hash_of_build_id(&facts->identity)
                       : ep_hash(candidate->units_hash, *facts->records);
  is_new &= add_hash(&known->builds, build);
  return is_new;
}

static strings list_unrun(struct candidates *candidates, struct known *known) {
  strings unrun = {0};
  for (size_t i = 0; i < candidates->all.count; ++i) {
    struct candidate *it = &candidates->all.items[i];
    if (it->origin == FOR_SEARCH)
      continue;
    show_progress("Reading binaries", i, candidates->all.count);
    read_candidate(it);
    if (it->facts.has_lost_mapping)
      continue;
    // One that is damaged, or named though it has no mapping, gets a message
    // when it is read for the model.
    if ((it->facts.has_coverage_records || it->fault ||
         it->origin == NAMED_OBJECT) &&
        is_new(known, it))
      EP_APPEND(unrun, it->path);
  }
  return unrun;
}

/// This comes last, since a stripped copy of a binary that is in the report is
/// no loss.
static void name_stripped_unrun(const struct candidates *candidates,
                                struct known *known) {
  for (size_t i = 0; i < candidates->all.count; ++i) {
    const struct candidate *it = &candidates->all.items[i];
    if (it->origin != FOR_SEARCH && it->facts.has_lost_mapping &&
        is_new(known, it))
      name_stripped(it->path);
  }
}

struct binaries locate_binaries(const struct request *request,
                                const struct recordings *recordings) {
  size_t count = recordings->modules.list.count;
  struct candidates candidates = list_candidates(request, count != 0);
  struct binaries result = {.of_modules =
                                ep_allocate(count, sizeof *result.of_modules)};
  struct known known = {0};
  for (size_t i = 0; i < count; ++i) {
    show_progress("Finding binaries", i, count);
    struct search search = {.module = recordings->modules.list.items[i]};
    if (is_pgo(search.module) &&
        (recordings->is_coverage || !search.module->is_correlated))
      continue;
    find_binary(&search, &candidates, &request->paths);
    if (search.found.path && !search.rival) {
      result.of_modules[i].path = search.found.path;
      is_new(&known, &search.found);
      continue;
    }
    result.of_modules[i].is_outdated =
        search.rebuilt.facts.has_coverage_records;
    name_failure(&search);
    if (search.unmapped.path || search.unreadable.path)
      is_new(&known,
             search.unmapped.path ? &search.unmapped : &search.unreadable);
  }
  result.unrun = list_unrun(&candidates, &known);
  result.archives = candidates.archives;
  name_stripped_unrun(&candidates, &known);
  return result;
}
