// An instantiation as the bytes that a saved report has for it.

#ifndef EVERPROF_SAVED_FUNCTION_CODEC_H
#define EVERPROF_SAVED_FUNCTION_CODEC_H

#include "model/instantiation.h"
#include "support/packing.h"

/// A source goes by its number plus 1, and a set of tests by its list's number.
void pack_instantiation(GString *to, const struct instantiation *function);

/// What those numbers stand for in one saved report.
struct legend {
  bool lacks_links; ///< Of conditions, before version 4.
  struct table source_table, set_table;
  EP_LIST(struct source_path *) sources;
  EP_LIST(test_set) sets; ///< If there are none, tests are passed over.
};

/// Returns null if the bytes are damaged. The result lacks its name.
struct instantiation *unpack_instantiation(struct bytes bytes,
                                           const struct legend *legend);

#endif
