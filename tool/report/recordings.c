#include "recordings.h"

#include "profile/test_folder.h"
#include "profile/whole_profiles.h"
#include "support/terminal.h"

#include <stdlib.h>

struct collector {
  const struct request *request;
  struct recordings result;
};

static struct recording *recording_of(struct collector *self,
                                      const struct module *module) {
  while (module->index >= self->result.of_modules.count)
    EP_APPEND(self->result.of_modules, (struct recording){0});
  return &self->result.of_modules.items[module->index];
}

/// The counts go to `apart`, if that is given.
static void add_profiles(struct collector *self, struct reader *reader,
                         const struct whole_profiles *reading, const char *path,
                         struct sums *apart) {
  struct profile_file input = {.path = path, .is_plain = reading->is_plain};
  for (size_t i = 0; i < reading->whole.count; ++i) {
    const struct ep_profile *profile = &reading->whole.items[i].profile;
    const struct module *module =
        module_of(&self->result.modules, reader, profile, path);
    struct recording *recording = recording_of(self, module);
    EP_APPEND(input.modules, (uint32_t)module->index);
    if (is_pgo(module))
      continue;
    self->result.is_coverage = true;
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
    EP_APPEND(self->result.files, input);
}

static void collect_file(struct collector *self, const char *path,
                         struct sums *apart) {
  static struct reader reader;
  struct whole_profiles reading;
  if (!read_profiles(path, &reader, &reading)) {
    add_profiles(self, &reader, &reading, path, apart);
    close_reader(&reader);
  }
  size_t count = reading.whole.count;
  if (reader.error)
    leave_out("cannot read '%s': %s; it is left out", path, reader.error);
  else if (reading.fault)
    leave_out("%s: %s; %s", path, reading.fault,
              count ? g_strdup_printf("only its %zu whole profile%s will count",
                                      count, plural(count))
                    : "it is left out");
  free(reading.whole.items);
}

static void collect_folded(struct collector *self, const char *path,
                           test_set test) {
  struct bytes copy;
  folded_modules parts = {0};
  const char *fault = read_folded(path, &copy, &self->result.modules, &parts);
  if (fault)
    leave_out("cannot read '%s': %s; it is left out", path, fault);
  for (size_t i = 0; i < parts.count; ++i) {
    struct recording *recording = recording_of(self, parts.items[i].module);
    self->result.is_coverage = true;
    add_folded_counts(&recording->counts, parts.items[i].functions, test);
    if (self->request->profdata)
      add_folded_counts(&recording->folded, parts.items[i].functions, 0);
  }
  free(parts.items);
  if (!test)
    free((void *)copy.start);
}

/// A test's runs are kept in the folded form, even if its profiles are not.
static void collect_unfolded(struct collector *self, strings paths,
                             test_set test) {
  struct sums sums = {0};
  for (size_t i = 0; i < paths.count; ++i)
    collect_file(self, paths.items[i], test ? &sums : NULL);
  for (size_t i = 0; i < sums.list.count; ++i) {
    const struct sum *it = &sums.list.items[i];
    add_folded_counts(&recording_of(self, it->module)->counts,
                      fold_counts(&it->counts), test);
  }
  free_sums(&sums);
}

static void collect_test(struct collector *self, const char *folder) {
  struct recorded_test it = open_test(folder);
  bool has_name = it.name && *it.name;
  if (!has_name && self->request->wants_tests)
    leave_out("cannot read a name in '%s" TEST_NAME_FILE "', so its counts are "
              "of no test; run that test again",
              folder);
  test_set test =
      has_name && self->request->wants_tests ? test_named(it.name) : 0;
  if (it.counts)
    collect_folded(self, it.counts, test);
  collect_unfolded(self, it.profiles, test);
  close_test(&it);
}

static void leave_out_pgo(struct collector *self) {
  const char *first = NULL;
  size_t count = 0;
  for (size_t i = 0; i < self->result.modules.list.count; ++i)
    if (is_pgo(self->result.modules.list.items[i]) && !count++)
      first = self->result.modules.list.items[i]->first_profile;
  if (count)
    leave_out("the PGO profiles of %zu module%s, as in '%s', cannot be merged "
              "with coverage, and are left out; keep the two apart",
              count, plural(count), first);
}

struct recordings read_recordings(const struct request *request,
                                  struct recorded found) {
  struct collector self = {request, .result.modules.go_by_path = true};
  if (request->test && found.profiles.count && request->wants_tests)
    collect_unfolded(&self, found.profiles, test_named(request->test));
  else
    for (size_t i = 0; i < found.profiles.count; ++i) {
      show_progress("Reading profiles", i, found.profiles.count);
      collect_file(&self, found.profiles.items[i], NULL);
    }
  for (size_t i = 0; i < found.tests.count; ++i) {
    show_progress("Reading tests", i, found.tests.count);
    collect_test(&self, found.tests.items[i]);
  }
  if (self.result.is_coverage)
    leave_out_pgo(&self);
  return self.result;
}
