// Reads each profile once: checks it, learns its module, and adds its counts to
// that module's.

#include "report.h"

#include "../output.h"
#include "../profile/reading.h"
#include "../profile/test_folder.h"

#include <stdlib.h>

static struct recording *recording_of(struct report *report,
                                      const struct module *module) {
  while (module->index >= report->recordings.count)
    APPEND(report->recordings, (struct recording){0});
  return &report->recordings.items[module->index];
}

/// The counts go to `apart`, if that is given.
static void add_profiles(struct report *report, struct reader *reader,
                         const struct reading *reading, const char *path,
                         struct sums *apart) {
  struct input input = {.path = path, .is_plain = reading->is_plain};
  for (size_t i = 0; i < reading->whole.count; ++i) {
    const struct ep_profile *profile = &reading->whole.items[i].profile;
    const struct module *module =
        module_of(&report->modules, reader, profile, path);
    struct recording *recording = recording_of(report, module);
    APPEND(input.modules, (uint32_t)module->index);
    if (is_pgo(module))
      continue;
    report->is_coverage = true;
    if (apart && module->is_correlated && !recording->lacks_tests) {
      recording->lacks_tests = true;
      warn("the profiles of '%s' are correlated, so its lines have no tests; "
           "build it without correlation",
           module_name(module));
    }
    add_profile_counts(apart ? sum_for(apart, module) : &recording->counts,
                       reader, profile);
  }
  if (input.modules.count)
    APPEND(report->inputs, input);
}

static void collect_file(struct report *report, const char *path,
                         struct sums *apart) {
  static struct reader reader;
  struct reading reading;
  if (!read_profiles(path, &reader, &reading)) {
    add_profiles(report, &reader, &reading, path, apart);
    close_reader(&reader);
  }
  size_t count = reading.whole.count;
  if (reader.error)
    LEAVE_OUT(report, "cannot read '%s': %s; it is left out", path,
              reader.error);
  else if (reading.fault)
    LEAVE_OUT(report, "%s: %s; %s", path, reading.fault,
              count ? format("only its %zu whole profile%s will count", count,
                             plural(count))
                    : "it is left out");
  free(reading.whole.items);
}

static void collect_folded(struct report *report, const char *path,
                           test_set test) {
  char *bytes = NULL;
  size_t size;
  GError *error = NULL;
  folded_modules parts = {0};
  const char *fault = g_file_get_contents(path, &bytes, &size, &error)
                          ? unfold_file((struct bytes){(uint8_t *)bytes, size},
                                        path, &report->modules, &parts)
                          : error->message;
  if (fault)
    LEAVE_OUT(report, "cannot read '%s': %s; it is left out", path, fault);
  for (size_t i = 0; i < parts.count; ++i) {
    struct recording *recording = recording_of(report, parts.items[i].module);
    report->is_coverage = true;
    add_folded_counts(&recording->counts, parts.items[i].functions, test);
    if (report->options.profdata)
      add_folded_counts(&recording->folded, parts.items[i].functions, 0);
  }
  free(parts.items);
  if (!test)
    g_free(bytes);
}

/// A test's runs are kept in the folded form, even if its profiles are not.
static void collect_unfolded(struct report *report, strings paths,
                             test_set test) {
  struct sums sums = {0};
  for (size_t i = 0; i < paths.count; ++i)
    collect_file(report, paths.items[i], test ? &sums : NULL);
  for (size_t i = 0; i < sums.list.count; ++i) {
    const struct sum *it = &sums.list.items[i];
    add_folded_counts(&recording_of(report, it->module)->counts,
                      fold_counts(&it->counts), test);
  }
  free_sums(&sums);
}

static void collect_test(struct report *report, const char *folder) {
  struct recorded_test it = open_test(folder);
  bool has_name = it.name && *it.name;
  if (!has_name && report->wants_tests)
    LEAVE_OUT(report,
              "cannot read a name in '%s" TEST_NAME_FILE "', so its counts are "
              "of no test; run that test again",
              folder);
  test_set test = has_name && report->wants_tests ? test_named(it.name) : 0;
  if (it.counts)
    collect_folded(report, it.counts, test);
  collect_unfolded(report, it.profiles, test);
  close_test(&it);
}

static void leave_out_pgo(struct report *report) {
  const char *first = NULL;
  size_t count = 0;
  for (size_t i = 0; i < report->modules.list.count; ++i)
    if (is_pgo(report->modules.list.items[i]) && !count++)
      first = report->modules.list.items[i]->first_profile;
  if (count)
    LEAVE_OUT(report,
              "the PGO profiles of %zu module%s, as in '%s', cannot be merged "
              "with coverage, and are left out; keep the two apart",
              count, plural(count), first);
}

void collect_profiles(struct report *report, struct recorded found) {
  report->modules.go_by_path = true;
  const char *test = report->options.test;
  if (test && found.profiles.count && report->wants_tests)
    collect_unfolded(report, found.profiles, test_named(test));
  else
    for (size_t i = 0; i < found.profiles.count; ++i) {
      show_progress("Reading profiles", i, found.profiles.count);
      collect_file(report, found.profiles.items[i], NULL);
    }
  for (size_t i = 0; i < found.tests.count; ++i) {
    show_progress("Reading tests", i, found.tests.count);
    collect_test(report, found.tests.items[i]);
  }
  if (report->is_coverage)
    leave_out_pgo(report);
}
