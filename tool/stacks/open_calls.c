#include "open_calls.h"

#include "model/module.h"

#include "mapping/evaluate.h"
#include "mapping/note.h"

static struct ep_evaluation evaluate(const struct open_function *function,
                                     const struct counts *counts) {
  const struct function_counts *it =
      find_counts(counts, function->name_hash, function->function_hash);
  struct ep_evaluation evaluation;
  ep_evaluate(&function->mapping, it ? it->counters : NULL,
              it ? it->counter_count : 0, &evaluation);
  return evaluation;
}

static uint64_t difference(const struct ep_evaluation *of_begun,
                           const struct ep_evaluation *of_finished,
                           const struct ep_call_site *site) {
  return minus(ep_value_of(of_begun, site->begun),
               ep_value_of(of_finished, site->finished));
}

/// Takes over the callees of those sites that are open.
static void add_sites(struct open_calls *self, struct open_function *function,
                      struct ep_call_sites *sites,
                      struct counted_module module) {
  struct ep_evaluation earlier = evaluate(function, module.earlier),
                       later = evaluate(function, module.later);
  if (!module.has_hits)
    function->caught = (struct bounds){ep_value_of(&earlier, sites->caught),
                                       ep_value_of(&later, sites->caught)};
  for (size_t i = 0; i < sites->list.count; ++i) {
    struct ep_call_site *it = &sites->list.items[i];
    struct open_site site = {*it, .function = (uint32_t)self->functions.count,
                             .begun = ep_value_of(&earlier, it->begun),
                             .open = {difference(&earlier, &later, it),
                                      difference(&later, &earlier, it)}};
    uint64_t finished = ep_value_of(&later, it->finished);
    if (module.has_hits)
      site.open.least = site.open.most = site.begun && !finished;
    else
      function->extra_returns += minus(ep_value_of(&earlier, it->finished),
                                       ep_value_of(&later, it->begun));
    if (!site.open.least)
      continue;
    EP_APPEND(self->sites, site);
    ++function->site_count;
    it->callees.items = NULL;
  }
  ep_free_evaluation(&earlier);
  ep_free_evaluation(&later);
}

static void add_function(struct open_calls *self, struct counted_module module,
                         const struct ep_function_record *record,
                         struct paths *paths) {
  struct open_function function = {.module = module.path,
                                   .name_hash = record->name_hash,
                                   .function_hash = record->function_hash,
                                   .first_site = (uint32_t)self->sites.count};
  struct ep_call_sites sites = {0};
  const struct unit *unit = unit_of(module.map, record);
  if (!ep_decode_mapping(record->mapping, record->mapping_size,
                         &function.mapping) &&
      ep_read_call_sites(&function.mapping, &sites))
    add_sites(self, &function, &sites, module);
  else
    self->module_without_sites = module.path;
  ep_free_call_sites(&sites);
  if (!function.site_count) {
    ep_free_mapping(&function.mapping);
    return;
  }
  for (size_t i = function.first_site; i < self->sites.count; ++i) {
    struct open_site *it = &self->sites.items[i];
    if (unit && it->calls.source < unit->files.count)
      it->file = source_in_unit(paths, module.path, module.map, record,
                                it->calls.source);
  }
  function.name = name_for(module.map, record->name_hash);
  EP_APPEND(self->functions, function);
}

void add_open_calls(struct open_calls *self, struct counted_module module,
                    struct paths *paths) {
  const struct counts *counts = module.earlier;
  bool *is_seen = allocate(counts->functions.count);
  for (size_t i = 0; i < module.map->records.count; ++i) {
    const struct ep_function_record *record = &module.map->records.items[i];
    const struct function_counts *it =
        find_counts(counts, record->name_hash, record->function_hash);
    if (!it || is_seen[it - counts->functions.items] || !has_run(it))
      continue;
    is_seen[it - counts->functions.items] = true;
    add_function(self, module, record, paths);
  }
  free(is_seen);
}

void add_lane_shares(struct open_calls *self, const char *module, uint32_t lane,
                     const struct counts *counts) {
  for (size_t i = 0; i < self->functions.count; ++i) {
    const struct open_function *function = &self->functions.items[i];
    if (function->module != module)
      continue;
    struct ep_evaluation evaluation = evaluate(function, counts);
    for (uint32_t j = 0; j < function->site_count; ++j) {
      struct open_site *site = &self->sites.items[function->first_site + j];
      uint64_t open = difference(&evaluation, &evaluation, &site->calls);
      if (open)
        EP_APPEND(site->lanes, (struct lane_share){lane, open});
    }
    ep_free_evaluation(&evaluation);
  }
}

void free_open_calls(struct open_calls *self) {
  for (size_t i = 0; i < self->functions.count; ++i)
    ep_free_mapping(&self->functions.items[i].mapping);
  for (size_t i = 0; i < self->sites.count; ++i) {
    free(self->sites.items[i].calls.callees.items);
    free(self->sites.items[i].lanes.items);
  }
  free(self->functions.items);
  free(self->sites.items);
}
