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

/// What it takes to find a module's binary.
void pack_module(GString *to, const struct module *module);
/// Finds or adds it. With no `modules`, this only checks, and returns null.
struct module *unpack_module(struct unpacking *from, const char *path,
                             struct modules *modules);

/// One module's functions. The caller frees them with g_free.
struct bytes fold_counts(const struct counts *counts);
/// The whole file.
GString *fold_sums(const struct sums *sums);

/// One module's part of a file.
struct folded {
  const struct module *module;
  struct bytes functions;
};

typedef EP_LIST(struct folded) folded_modules;

/// Finds or adds the modules of the file, which was read from `path`. Returns
/// null, or what is wrong with it; then nothing has been added.
const char *unfold_file(struct bytes file, const char *path,
                        struct modules *modules, folded_modules *parts);

/// Unless `test` is empty, each function also gets a run, and the part's bytes
/// must then outlive the counts. Returns false if no function
/// was wanted.
bool add_folded_counts(struct counts *counts, struct folded part,
                       test_set test);
/// Only the runs.
void add_folded_runs(struct counts *counts, struct folded part, test_set test);

/// Fills all `count` counters.
void unfold_run(struct test_run run, uint64_t *counters, uint32_t count);

#endif
