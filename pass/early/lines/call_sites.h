// Gives each line that has calls two counts: how often its calls were begun,
// and how often they were finished.
//
//   void f(void) {     c0
//     g(h());          begun c0, finished c1     ; the next line has c1 anyway
//     wait();          begun c1, finished c2     ; c2 is new
//   }

#ifndef EVERPROF_LINES_CALL_SITES_H
#define EVERPROF_LINES_CALL_SITES_H

#include "function.h"
#include "ir/coverage_records.h"
#include "mapping/call_sites.h"

/// The counts are provisional, as those of sums.h are.
struct ep_call_sites ep_find_call_sites(struct ep_function *function,
                                        const struct ep_table *name_hashes);

/// Finds the lower half of the hash of each function's name in a profile, by
/// the function's address. For a static function, that name has its file's too.
struct ep_table ep_find_name_hashes(const ep_records *records);

#endif
