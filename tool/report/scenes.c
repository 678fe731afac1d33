#include "scenes.h"

#include "profile/test_folder.h"
#include "profile/whole_profiles.h"

struct finder {
  const char *test;
  struct modules *modules;
  scenes found;
};

struct reading {
  struct modules *modules;
  struct sums sums;
};

static void add_profile(void *context, struct reader *reader,
                        const struct ep_profile *profile, const char *path) {
  struct reading *self = context;
  const struct module *module = module_of(self->modules, reader, profile, path);
  if (!is_pgo(module))
    add_profile_counts(sum_for(&self->sums, module), module, reader, profile);
}

static folded_modules fold_and_free(struct sums *sums) {
  folded_modules parts = {0};
  for (size_t i = 0; i < sums->list.count; ++i)
    EP_APPEND(parts, (struct folded){sums->list.items[i].module,
                                     fold_counts(&sums->list.items[i].counts)});
  free_sums(sums);
  return parts;
}

/// What the scene's profiles have beyond the log, if there is one, and the
/// span, which is from one call of its process to the next.
static folded_modules read_scene(struct finder *self, struct scene *scene,
                                 struct span span) {
  struct reading reading = {.modules = self->modules};
  for (size_t i = 0; i < scene->profiles.count; ++i)
    scene->is_running |=
        visit_profiles(scene->profiles.items[i], add_profile, &reading).is_live;
  if (span.log && scene->profiles.count)
    use_gains(whole_log(span.log), (struct gain_use){.rest = &reading.sums});
  use_gains(span, (struct gain_use){.sums = &reading.sums});
  return fold_and_free(&reading.sums);
}

static void add_scene(struct finder *self, const char *test, strings profiles,
                      struct span span) {
  struct scene scene = {.test = g_intern_string(test)};
  for (size_t i = 0; i < profiles.count; ++i)
    if (!span.log || !has_kept_hits(profiles.items[i]))
      EP_APPEND(scene.profiles, profiles.items[i]);
  scene.earlier = read_scene(self, &scene, span);
  scene.later =
      scene.is_running ? read_scene(self, &scene, span) : scene.earlier;
  EP_APPEND(self->found, scene);
}

static void add_if_wanted(struct finder *self, const struct recorded_test *test,
                          struct span span) {
  const struct period *periods = span.log->periods.items;
  bool is_last = span.end == span.log->periods.count;
  bool is_cut_short = is_last || periods[span.end].cause != OWN_CALL;
  const char *name = NULL;
  bool is_inside = !g_strcmp0(test->name, self->test), is_own = false;
  for (size_t i = span.first; i < span.end; ++i)
    for (size_t j = 0; j < periods[i].names.count; ++j) {
      const char *it = periods[i].names.items[j];
      name = name || !*it ? name : it;
      *(j ? &is_inside : &is_own) |= !g_strcmp0(it, self->test);
    }
  if (is_own || (is_cut_short && (!self->test || is_inside)))
    add_scene(self, name ? name : test->name,
              is_last && !test->counts ? test->profiles : (strings){0}, span);
}

static void add_logged(struct finder *self, const struct recorded_test *test) {
  struct test_log log;
  const char *fault = read_test_log(test->log, self->modules, &log);
  if (fault)
    leave_out("cannot read all of '%s': %s", test->log, fault);
  for (struct span it = {&log, 0, 0}; !fault && it.end < log.periods.count;
       it.first = it.end) {
    do
      ++it.end;
    while (it.end < log.periods.count &&
           log.periods.items[it.end].cause == OUTER_CALL);
    add_if_wanted(self, test, it);
  }
  free_test_log(&log);
}

static void add_whole(struct finder *self, const struct recorded_test *test) {
  if (test->profiles.count)
    add_scene(self, test->name, test->profiles, (struct span){0});
  if (!test->counts)
    return;
  struct bytes file;
  struct scene scene = {.test = g_intern_string(test->name)};
  const char *fault =
      read_folded(test->counts, &file, self->modules, &scene.earlier);
  if (fault)
    leave_out("cannot read '%s': %s; it is left out", test->counts, fault);
  scene.later = scene.earlier;
  EP_APPEND(self->found, scene);
}

static int by_test(const void *left, const void *right) {
  const char *a = ((const struct scene *)left)->test,
             *b = ((const struct scene *)right)->test;
  return a && b ? strcmp(a, b) : EP_COMPARE(!a, !b);
}

scenes find_scenes(struct recorded recorded, const char *test,
                   struct modules *modules) {
  struct finder self = {test, .modules = modules};
  if (!test && recorded.profiles.count)
    add_scene(&self, NULL, recorded.profiles, (struct span){0});
  for (size_t i = 0; i < recorded.tests.count; ++i) {
    const char *folder = recorded.tests.items[i];
    struct recorded_test it = open_test(folder);
    // A test that still has its profiles has not been seen to end.
    if (it.log)
      add_logged(&self, &it);
    else if (test ? !g_strcmp0(it.name, test)
                  : !it.counts || was_signalled(folder))
      add_whole(&self, &it);
    close_test(&it);
  }
  EP_SORT(self.found, by_test);
  return self.found;
}
