#include "named_tests.h"

#include "profile/test_log.h"

static test_set tests_of(const struct period *period) {
  test_set tests = 0;
  for (size_t i = 0; i < period->names.count; ++i)
    if (*period->names.items[i])
      add_tests(&tests, test_named(period->names.items[i]));
  return tests ? tests : test_named(OUTSIDE_TESTS);
}

void add_logged_tests(struct recordings *recordings, const char *path,
                      struct sums *unlogged) {
  struct test_log log; // The runs point into it.
  const char *fault = read_test_log(path, &recordings->modules, &log);
  test_set tests = 0;
  for (size_t i = 0; i < log.periods.count; ++i) {
    const struct period *period = &log.periods.items[i];
    tests = tests_of(period);
    for (size_t j = 0; j < period->gains.count; ++j) {
      struct gains gains = period->gains.items[j];
      const struct module *module = log.modules.items[gains.module].module;
      struct gain_use use = {.rest = unlogged->list.count && !has_hits(module)
                                         ? sum_for(unlogged, module)
                                         : NULL,
                             .runs = &recording_of(recordings, module)->counts,
                             .tests = tests};
      if (!use_gains(&log, gains, use))
        fault = "it is damaged, so run its tests again";
    }
  }
  for (size_t i = 0; i < log.modules.count; ++i)
    recording_of(recordings, log.modules.items[i].module);
  if (fault)
    leave_out("cannot read all of '%s': %s; some counts are of no test", path,
              fault);
  for (size_t i = 0; !fault && i < unlogged->list.count; ++i) {
    const struct sum *it = &unlogged->list.items[i];
    add_folded_runs(&recording_of(recordings, it->module)->counts,
                    (struct folded){it->module, fold_counts(&it->counts)},
                    tests);
  }
}
