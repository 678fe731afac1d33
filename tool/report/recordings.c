#include "recordings.h"

#include "named_tests.h"
#include "profile/test_folder.h"
#include "profile/whole_profiles.h"
#include "support/terminal.h"
#include "wanted_functions.h"

#include <stdlib.h>

struct collector {
  const struct request *request;
  struct recordings result;
  // For the file at hand.
  struct profile_file input;
  struct sums *apart; ///< The counts go there, if it is given.
};

struct recording *recording_of(struct recordings *self,
                               const struct module *module) {
  while (module->index >= self->of_modules.count)
    EP_APPEND(self->of_modules, (struct recording){0});
  return &self->of_modules.items[module->index];
}

static void add_profile(void *context, struct reader *reader,
                        const struct ep_profile *profile, const char *path) {
  struct collector *self = context;
  const struct module *module =
      module_of(&self->result.modules, reader, profile, path);
  struct recording *recording = recording_of(&self->result, module);
  EP_APPEND(self->input.modules, (uint32_t)module->index);
  if (is_pgo(module))
    return;
  self->result.is_coverage = true;
  if (self->apart && module->is_correlated && !recording->lacks_tests) {
    recording->lacks_tests = true;
    warn("the profiles of '%s' are correlated, so its lines have no tests; "
         "build it without correlation",
         module_name(module));
  }
  add_profile_counts(self->apart ? sum_for(self->apart, module)
                                 : &recording->counts,
                     module, reader, profile);
}

static void collect_file(struct collector *self, const char *path,
                         struct sums *apart) {
  self->input = (struct profile_file){.path = path};
  self->apart = apart;
  self->input.is_plain = visit_profiles(path, add_profile, self).is_plain;
  if (self->input.modules.count)
    EP_APPEND(self->result.files, self->input);
}

static void collect_folded(struct collector *self, const char *path,
                           test_set test) {
  struct bytes file;
  folded_modules parts = {0};
  const char *fault = read_folded(path, &file, &self->result.modules, &parts);
  if (fault)
    leave_out("cannot read '%s': %s; it is left out", path, fault);
  bool is_used = false;
  for (size_t i = 0; i < parts.count; ++i) {
    struct recording *recording =
        recording_of(&self->result, parts.items[i].module);
    self->result.is_coverage = true;
    is_used |= add_folded_counts(&recording->counts, parts.items[i], test);
    if (self->request->profdata)
      add_folded_counts(&recording->folded, parts.items[i], 0);
  }
  free(parts.items);
  if (!test || !is_used)
    free_mapped_or_copied(file);
}

/// A test's runs are kept in the folded form, even if its profiles are not.
static void add_sums(struct collector *self, const struct sums *sums,
                     test_set test) {
  for (size_t i = 0; i < sums->list.count; ++i) {
    const struct sum *it = &sums->list.items[i];
    add_folded_counts(&recording_of(&self->result, it->module)->counts,
                      (struct folded){it->module, fold_counts(&it->counts)},
                      test);
  }
}

static void collect_test(struct collector *self, struct recorded_test it,
                         const char *name) {
  bool wants_tests = self->request->wants_tests;
  test_set test = name && wants_tests ? test_named(name) : 0;
  if (it.counts)
    collect_folded(self, it.counts, test);
  struct sums kept = {0}, sums = {0};
  for (size_t i = 0; i < it.profiles.count; ++i)
    collect_file(self, it.profiles.items[i],
                 !wants_tests                          ? NULL
                 : has_kept_hits(it.profiles.items[i]) ? &kept
                                                       : &sums);
  add_sums(self, &kept, test);
  add_sums(self, &sums, test);
  if (it.log && wants_tests)
    add_logged_tests(&self->result, it.log,
                     it.counts ? &(struct sums){0} : &sums);
  free_sums(&kept);
  free_sums(&sums);
}

static void collect_folder(struct collector *self, const char *folder) {
  struct recorded_test it = open_test(folder);
  bool has_name = it.name && *it.name;
  if (!has_name && !it.log && self->request->wants_tests)
    leave_out("cannot read a name in '%s" TEST_NAME_FILE "', so its counts are "
              "of no test; run that test again",
              folder);
  collect_test(self, it, has_name ? it.name : NULL);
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

struct recordings read_recordings(struct request *request,
                                  struct recorded found) {
  struct collector self = {request, .result.modules.go_by_path = true};
  if (request->only_lines.first) {
    self.result.modules.choose_functions = find_wanted_functions;
    self.result.modules.context = request;
  }
  if (request->test && found.profiles.count && request->wants_tests)
    collect_test(&self, (struct recorded_test){.profiles = found.profiles},
                 request->test);
  else
    for (size_t i = 0; i < found.profiles.count; ++i) {
      show_progress("Reading profiles", i, found.profiles.count);
      collect_file(&self, found.profiles.items[i], NULL);
    }
  for (size_t i = 0; i < found.tests.count; ++i) {
    show_progress("Reading tests", i, found.tests.count);
    collect_folder(&self, found.tests.items[i]);
  }
  if (self.result.is_coverage)
    leave_out_pgo(&self);
  return self.result;
}
