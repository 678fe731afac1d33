// The executables and libraries that a set of profiles came from.

#ifndef EVERPROF_MODULES_H
#define EVERPROF_MODULES_H

#include "binary/identity.h"
#include "chunks.h"
#include "support/index_table.h"

struct module {
  struct identity identity;
  uint64_t version, functions, names_size;
  uint64_t path_hash; ///< 0 unless that tells it from others.
  bool is_correlated; ///< Its profiles have only counters.
  strings paths;      ///< From its lanes' labels; none if all are stock's.
  const char *first_profile; ///< A file that it is in.
  size_t index;              ///< In the order of their discovery.
  /// The hashes of the names of the only functions to be read, or null for all.
  const struct table *wanted;
};

static inline bool is_function_wanted(const struct module *module,
                                      uint64_t name_hash) {
  return !module->wanted || find_index(*module->wanted, name_hash) != NOT_FOUND;
}

struct modules {
  /// Without a build ID, two programs may have the same records. If this is
  /// set, they are told apart by the paths in their labels.
  bool go_by_path;
  /// Unless it is null, this gives each new module its `wanted`.
  const struct table *(*choose_functions)(const struct module *module,
                                          void *context);
  void *context;
  EP_LIST(struct module *) list;
  void *tree;
};

/// Finds or adds the module of a whole profile in the file `path`.
struct module *module_of(struct modules *modules, struct reader *reader,
                         const struct ep_profile *profile, const char *path);

/// The same, from what a profile has said. It takes over the binary's path,
/// which may be empty.
struct module *module_like(struct modules *modules, struct module wanted,
                           char *binary);

static inline bool lacks_records(const struct ep_header *header) {
  return !header->num_records && header->num_counters;
}

static inline bool is_pgo(const struct module *module) {
  return module->version & EP_KIND_IR;
}

/// Clang's own single bytes count as hits too.
static inline bool has_hits(const struct module *module) {
  return ep_counter_size(module->version) == 1;
}

/// Its path if that is known, or else a description.
const char *module_name(const struct module *module);

#endif
