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
  EP_LIST(test_set) tests = {0};
  test_set latest = 0;
  EP_FOR_EACH (it, log.periods)
    latest = EP_APPEND(tests, tests_of(it));
  // A new recording may move the others.
  EP_FOR_EACH (it, log.modules)
    recording_of(recordings, it->module);
  EP_LIST(struct counts *) runs = {0};
  EP_FOR_EACH (it, log.modules)
    EP_APPEND(runs, &recording_of(recordings, it->module)->counts);

  if (!use_gains(
          whole_log(&log),
          (struct gain_use){.rest = unlogged->list.count ? unlogged : NULL,
                            .runs = runs.items,
                            .tests = tests.items}))
    fault = "it is damaged, so run its tests again";
  free(tests.items);
  free((void *)runs.items);
  if (fault)
    leave_out("cannot read all of '%s': %s; some counts are of no test", path,
              fault);
  for (size_t i = 0; !fault && i < unlogged->list.count; ++i) {
    const struct sum *it = &unlogged->list.items[i];
    add_folded_runs(&recording_of(recordings, it->module)->counts,
                    (struct folded){it->module, fold_counts(&it->counts)},
                    latest);
  }
}
