// The modules that a report reads from binaries, and not from saved reports.

#ifndef EVERPROF_REPORT_BUILT_MODULES_H
#define EVERPROF_REPORT_BUILT_MODULES_H

#include "evidence.h"
#include "model/model.h"

/// One file, whatever names lead to it.
struct built_module {
  const char *path, *name;
  /// Those whose profiles have been traced to it. None if it has never run.
  EP_LIST(const struct module *) recorded;

  bool is_read;
  bool has_row;
  instantiations functions;
};

typedef EP_LIST(struct built_module) built_modules;

/// They are sorted by name.
built_modules list_built_modules(const struct evidence *evidence);

/// Reads the first, and after it as many before `end` as give all threads some
/// work. This uses up their counts.
void read_built_modules(struct evidence *evidence, struct built_module *first,
                        const struct built_module *end);

#endif
