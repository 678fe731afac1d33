#include "stops.h"

#include "binaries.h"
#include "binary/open_binary.h"
#include "formats/names.h"
#include "profile/lanes.h"
#include "profile/whole_profiles.h"
#include "scenes.h"

struct finder {
  struct recordings recordings; ///< Only its modules.
  struct binaries binaries;
  struct binary *opened; ///< For each module, once it is needed.
  struct open_calls calls;
  uint32_t lane_count;
};

static const char *path_for(const struct finder *self,
                            const struct module *module) {
  return module->index < self->recordings.of_modules.count
             ? self->binaries.of_modules[module->index].path
             : NULL;
}

static struct counts counts_in(folded_modules parts,
                               const struct module *module) {
  struct counts counts = {0};
  for (size_t i = 0; i < parts.count; ++i)
    if (parts.items[i].module == module)
      add_folded_counts(&counts, parts.items[i], 0);
  return counts;
}

static void add_module_of(struct finder *self, const struct scene *scene,
                          const struct module *module, struct paths *paths) {
  const char *path = path_for(self, module), *fault;
  struct binary *binary = &self->opened[module->index];
  if (!path)
    return;
  if (!binary->files.count && (fault = open_binary(path, binary)))
    leave_out("cannot read '%s': %s; it is left out", path, fault);
  struct counts earlier = counts_in(scene->earlier, module), later = {0};
  if (scene->is_running)
    later = counts_in(scene->later, module);
  add_open_calls(&self->calls,
                 (struct counted_module){path, &binary->map, &earlier,
                                         scene->is_running ? &later : &earlier,
                                         has_hits(module)},
                 paths);
  free_counts(&earlier);
  free_counts(&later);
}

static void add_lanes(void *context, struct reader *reader,
                      const struct ep_profile *profile, const char *path) {
  struct finder *self = context;
  struct module module =
      *module_of(&self->recordings.modules, reader, profile, path);
  const char *binary = path_for(self, &module);
  struct table names = {0};
  for (size_t i = 0; i < self->calls.functions.count; ++i)
    if (self->calls.functions.items[i].module == binary)
      add_hash(&names, self->calls.functions.items[i].name_hash);
  module.wanted = &names;
  uint64_t lanes = count_lanes(reader, profile),
           each = profile->header.num_records / lanes;
  for (uint64_t i = 0; names.indexes.count && !has_hits(&module) && i < lanes;
       ++i) {
    struct counts counts = {0};
    add_record_counts(&counts, &module, reader, profile,
                      (struct ep_range){i * each, each});
    add_lane_shares(&self->calls, binary, ++self->lane_count, &counts);
    free_counts(&counts);
  }
  free_table(&names);
}

static void make_names_readable(const struct stops *stops) {
  strings names = {0};
  EP_LIST(struct frame *) frames = {0};
  EP_FOR_EACH (it, stops->list)
    for (size_t i = 0; i < it->stacks.count; ++i)
      for (size_t j = 0; j < it->stacks.items[i].frames.count; ++j)
        EP_APPEND(
            names,
            EP_APPEND(frames, &it->stacks.items[i].frames.items[j])->function);
  make_readable(names, find_installation().builds);
  for (size_t i = 0; i < frames.count; ++i)
    frames.items[i]->function = names.items[i];
  free((void *)names.items);
  free((void *)frames.items);
}

struct stops find_stops(struct request *request, struct recorded recorded,
                        bool keeps_left_calls) {
  struct finder self = {
      .recordings = {.modules.go_by_path = true, .is_coverage = true}};
  scenes all = find_scenes(recorded, request->test, &self.recordings.modules);
  size_t modules = self.recordings.of_modules.count =
      self.recordings.modules.list.count;
  self.binaries = locate_binaries(request, &self.recordings);
  self.opened = ep_allocate(modules, sizeof *self.opened);

  struct stops stops = {.has_scenes = all.count};
  EP_FOR_EACH (it, all) {
    struct stop stop = {it->test, .is_running = it->is_running};
    self.calls = (struct open_calls){0};
    for (size_t i = 0; i < it->earlier.count; ++i) {
      add_module_of(&self, it, it->earlier.items[i].module, &request->paths);
      stop.has_hits |= has_hits(it->earlier.items[i].module);
    }
    for (size_t i = 0; self.calls.sites.count > 1 && i < it->profiles.count;
         ++i)
      visit_profiles(it->profiles.items[i], add_lanes, &self);
    find_stacks(&self.calls, keeps_left_calls, &stop);
    if (stop.stacks.count || stop.left_calls)
      EP_APPEND(stops.list, stop);
    if (self.calls.module_without_sites)
      stops.module_without_sites = self.calls.module_without_sites;
    free_open_calls(&self.calls);
  }
  for (size_t i = 0; i < modules; ++i)
    close_binary(&self.opened[i]);
  free(self.opened);
  make_names_readable(&stops);
  return stops;
}
