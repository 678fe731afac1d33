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
};

/// The functions that had to be left out.
struct losses {
  size_t count;
  const char *name, *fault; ///< Of the first.
};

/// Returns the instantiations that have text in a wanted source.
instantiations evaluate_module(struct module_evidence module,
                               struct paths *paths, struct losses *losses);

#endif
