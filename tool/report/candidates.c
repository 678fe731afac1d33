#include "candidates.h"

#include "binary/sections.h"
#include "support/terminal.h"

#include <unistd.h>

enum key_kind { NAME = 1, BUILD_ID, RECORDS, NAMES_SIZE };

static uint64_t key_of(enum key_kind kind, uint64_t value) {
  return ep_hash(ep_hash(0, kind), value);
}

static uint64_t name_key(const char *path) {
  uint64_t hash = 0;
  for (const char *it = base_name(path); *it; ++it)
    hash = ep_hash(hash, (uint8_t)g_ascii_tolower(*it));
  return key_of(NAME, hash);
}

static void file_under(struct candidates *candidates, uint64_t key,
                       struct candidate *candidate) {
  size_t index = index_for(&candidates->table, key, candidates->lists.count);
  if (index == candidates->lists.count)
    EP_APPEND(candidates->lists, (candidate_list){0});
  EP_APPEND(candidates->lists.items[index], candidate);
}

static candidate_list look_up(const struct candidates *candidates,
                              uint64_t key) {
  size_t index = find_index(candidates->table, key);
  return index == NOT_FOUND ? (candidate_list){0}
                            : candidates->lists.items[index];
}

static bool is_linked_file(const char *path) {
  return is_linked(container_at(path));
}

/// CMake leaves the programs that it has tried the compiler with.
static bool is_product(const char *path) {
  return !strstr(path, "CMakeFiles/") && !strstr(path, "meson-private/") &&
         (is_linked_file(path) || container_at(path) == ARCHIVE);
}

static void add_place(struct candidates *candidates, const char *place,
                      bool is_object, struct table *seen) {
  strings paths = {0};
  is_incomplete |=
      !find_files(place, is_object ? is_product : is_linked_file, &paths);
  int origin = !is_object         ? FOR_SEARCH
               : is_folder(place) ? IN_OBJECT_FOLDER
                                  : NAMED_OBJECT;
  // Whether it is worth naming, which is in doubt only for a folder of objects.
  bool is_of_use = origin != IN_OBJECT_FOLDER;
  for (size_t i = 0; i < paths.count; ++i) {
    struct candidate it = {.path = paths.items[i], .origin = origin};
    if (origin == IN_OBJECT_FOLDER && container_at(it.path) == ARCHIVE) {
      is_of_use = true;
      if (is_new_file(seen, it.path))
        EP_APPEND(candidates->archives, it.path);
      continue;
    }
    if (!is_of_use)
      read_candidate(&it);
    is_of_use |= it.facts.has_coverage_records || it.facts.has_counters;
    if (is_new_file(seen, it.path))
      EP_APPEND(candidates->all, it);
  }
  free(paths.items);
  if (!is_of_use)
    leave_out("'%s' holds no instrumented program or shared library; build "
              "that first, or name the folder of the coverage build",
              place);
}

struct candidates list_candidates(const struct request *request,
                                  bool has_profiles) {
  struct candidates candidates = {0};
  struct table seen = {0};
  for (int is_object = true; is_object >= false; --is_object) {
    binary_places places = is_object ? request->objects : request->search_path;
    for (size_t i = 0; i < places.count; ++i) {
      if (places.items[i].needs_profiles && !has_profiles)
        continue;
      show_progress("Looking for binaries", 0, 0);
      check_exists(places.items[i].path, places.items[i].origin);
      add_place(&candidates, places.items[i].path, is_object, &seen);
    }
  }
  free_table(&seen);
  for (size_t i = 0; i < candidates.all.count; ++i)
    file_under(&candidates, name_key(candidates.all.items[i].path),
               &candidates.all.items[i]);
  return candidates;
}

static uint64_t hash_of_units(const struct object *object) {
  uint64_t hash = 0;
  for (size_t i = 0; i < object->sections.count; ++i) {
    const struct section *it = &object->sections.items[i];
    if (it->bytes && is_section(it, "__llvm_covmap", ".lcovmap"))
      hash = ep_hash_bytes(hash, it->bytes, it->size);
  }
  return hash;
}

void read_candidate(struct candidate *candidate) {
  struct bytes file;
  if (candidate->is_read)
    return;
  candidate->is_read = true;
  if ((candidate->fault = map_file(candidate->path, &file)))
    return;
  struct object object;
  if (!(candidate->fault = read_sections(file, &object))) {
    gather_instrumentation(&object, &candidate->facts);
    if (!candidate->facts.identity.build_id_size)
      candidate->units_hash = hash_of_units(&object);
  }
  free(object.sections.items);
  unmap_file(file);
}

candidate_list candidates_named(const struct candidates *candidates,
                                const char *path) {
  return look_up(candidates, name_key(path));
}

static void file_by_identity(struct candidates *candidates,
                             struct candidate *candidate) {
  read_candidate(candidate);
  const struct instrumentation *facts = &candidate->facts;
  if (facts->identity.build_id_size)
    file_under(candidates, key_of(BUILD_ID, hash_of_build_id(&facts->identity)),
               candidate);
  if (facts->stock_names_size)
    file_under(candidates, key_of(NAMES_SIZE, facts->stock_names_size),
               candidate);
  for (size_t i = 0; facts->has_counters && i < G_N_ELEMENTS(facts->records);
       ++i)
    if (!i || facts->records[i] != facts->records[i - 1])
      file_under(candidates, key_of(RECORDS, facts->records[i]), candidate);
}

candidate_list candidates_like(struct candidates *candidates,
                               const struct module *module) {
  for (size_t i = 0; !candidates->has_identities && i < candidates->all.count;
       ++i) {
    show_progress("Reading binaries", i, candidates->all.count);
    file_by_identity(candidates, &candidates->all.items[i]);
  }
  candidates->has_identities = true;

  candidate_list all = {0};
  uint64_t keys[] = {key_of(BUILD_ID, hash_of_build_id(&module->identity)),
                     key_of(RECORDS, module->identity.records),
                     key_of(NAMES_SIZE, module->names_size)};
  // Many programs may have the records of one `main`.
  bool is_certain = false;
  for (size_t i = 0; !is_certain && i < G_N_ELEMENTS(keys); ++i) {
    candidate_list some = look_up(candidates, keys[i]);
    for (size_t j = 0; j < some.count; ++j)
      EP_APPEND(all, some.items[j]);
    is_certain = !i && some.count;
  }
  return all;
}
