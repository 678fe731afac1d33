// The compact form of one test's profiles: for each module, what it takes to
// find its binary, and the counts of only the functions that ran.
// docs/format.md has the layout.

#ifndef EVERPROF_FOLDED_H
#define EVERPROF_FOLDED_H

#include "counts.h"
#include "modules.h"
#include "support/packing.h"

/// The counts of some profiles, summed for each module. It starts as zeros.
struct sums {
  EP_LIST(struct sum {
    const struct module *module;
    struct counts counts;
  })
  list;
  struct table table;
};

struct counts *sum_for(struct sums *sums, const struct module *module);
void free_sums(struct sums *sums);

/// One module's functions. The caller frees them with g_free.
struct bytes fold_counts(const struct counts *counts);
/// The whole file.
GString *fold_sums(const struct sums *sums);

/// One module's part of a file.
struct folded {
  struct module *module;
  struct bytes functions;
};

typedef EP_LIST(struct folded) folded_modules;

/// Finds or adds the modules of the file, which was read from `path`. Returns
/// null, or what is wrong with it; then nothing has been added.
const char *unfold_file(struct bytes file, const char *path,
                        struct modules *modules, folded_modules *parts);

/// Unless `test` is empty, each function also gets a run, and `functions` must
/// then outlive the counts.
void add_folded_counts(struct counts *counts, struct bytes functions,
                       test_set test);

/// Fills all `count` counters.
void unfold_run(struct test_run run, uint64_t *counters, uint32_t count);

#endif
