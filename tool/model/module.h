// Lays one module's counts against that module's own mapping, and no other.

#ifndef EVERPROF_MODEL_MODULE_H
#define EVERPROF_MODEL_MODULE_H

#include "binary/coverage_map.h"
#include "instantiation.h"

struct module_evidence {
  const char *path;
  struct coverage_map *map;
  const struct counts *counts; ///< Empty if it has never run.
  bool has_old_bitmaps, has_hits;
  const struct table *known; ///< The names of functions to pass over, or null.
  /// Unless it is null, it is set if a call has been begun more often than
  /// finished.
  bool *has_open_calls;
};

/// The functions that had to be left out.
struct losses {
  size_t count;
  const char *name, *fault; ///< Of the first.
};

/// Returns the instantiations that have text in a wanted source.
instantiations evaluate_module(struct module_evidence module,
                               struct paths *paths, struct losses *losses);

// The same in three steps, so that several modules can share the threads. Any
// of `all` may be null.
struct evaluation *plan_evaluation(struct module_evidence module,
                                   struct paths *paths);
void run_evaluations(struct evaluation *const *all, size_t count);
instantiations finish_evaluation(struct evaluation *self,
                                 struct losses *losses);

/// The hashes of the names of those that may have any of these lines. It needs
/// no counts.
struct table list_wanted_functions(struct module_evidence module,
                                   struct paths *paths,
                                   struct line_range lines);

/// One of the files of the record's unit, which must have so many. See
/// source_as_built.
const struct source_path *
source_in_unit(struct paths *paths, const char *binary,
               struct coverage_map *map,
               const struct ep_function_record *record, uint32_t file);

/// Mangled, or made up if the binary lacks it. The caller frees it.
char *name_for(struct coverage_map *map, uint64_t name_hash);

#endif
