#include "functions.h"

#include "decisions.h"

/// Finds what is at a place. In the argument of a macro, many things have the
/// same one; they are told apart by their order in the instantiation.
struct places {
  struct table table;
  EP_LIST(struct visit {
    const struct instantiation *by;
    uint32_t repeats;
  })
  visits;
};

/// Indexes count up from 0, as new places are met.
static size_t place_index(struct places *places, uint64_t hash,
                          const struct instantiation *by) {
  size_t index = index_for(&places->table, hash, places->visits.count);
  if (index < places->visits.count && places->visits.items[index].by == by)
    index = index_for(&places->table,
                      ep_hash(hash, ++places->visits.items[index].repeats),
                      places->visits.count);
  if (index >= places->visits.count)
    EP_APPEND(places->visits, (struct visit){0});
  places->visits.items[index] = (struct visit){by, 0};
  return index;
}

static void free_places(struct places *places) {
  free_table(&places->table);
  free(places->visits.items);
}

/// How one of an instantiation's files is reached.
struct route {
  uint64_t hash;
  /// The macro's name in the function's own text; null in that text.
  const struct range *root;
};

struct uniting {
  struct source *source;
  struct places regions, branches, decisions;
  EP_LIST(bool) region_has_run;
  /// The functions, by where they start and where they end.
  struct table starts, ends;
  struct table names;
};

static struct route *find_routes(const struct instantiation *function) {
  struct route *routes = allocate(function->files.count * sizeof *routes);
  for (size_t i = 1; i < function->files.count; ++i) {
    const struct function_file *file = &function->files.items[i];
    // Clang sometimes loses the use of a macro. The function stands for it.
    routes[i].root = &function->regions.items->range;
    if (file->expansion != EP_NONE) {
      const struct region *name = &function->regions.items[file->expansion];
      routes[i] = routes[name->file];
      if (!name->file)
        routes[i].root = &name->range;
      routes[i].hash = hash_range(routes[i].hash, name->range);
    } else {
      routes[i].hash = hash_position(0, routes[i].root->start);
    }
    routes[i].hash = ep_hash(routes[i].hash, file->source->number);
  }
  return routes;
}

/// What lies in a macro is excluded at the definition, or at the use.
static bool is_excluded(const struct instantiation *function, uint32_t file,
                        struct range range, struct route route,
                        enum exclusion what) {
  const struct function_file *files = function->files.items;
  bool at_definition =
      take_out(files[file].source->left_out, range.start.line, what);
  bool at_use = route.root &&
                take_out(files->source->left_out, route.root->start.line, what);
  return at_definition || at_use;
}

static void add_code(struct uniting *self, const struct instantiation *function,
                     const struct region *region, struct route route) {
  size_t index = place_index(&self->regions,
                             hash_range(route.hash, region->range), function);
  if (index == self->region_has_run.count)
    EP_APPEND(self->region_has_run, false);
  self->region_has_run.items[index] |= count_of(region) != 0;
}

static void add_branch(struct uniting *self,
                       const struct instantiation *function,
                       const struct region *region, struct route route) {
  struct source *source = self->source;
  size_t index = place_index(&self->branches,
                             hash_range(route.hash, region->range), function);
  if (index == source->branches.count)
    EP_APPEND(
        source->branches,
        (struct branch){.range = route.root ? *route.root : region->range,
                        .spelling = {function->files.items[region->file].source,
                                     region->range},
                        .kind = region->kind,
                        .is_in_macro = route.root,
                        .number = (uint32_t)index});
  add_outcomes(&source->branches.items[index].outcomes, &region->outcomes);
}

static void add_places(struct uniting *self,
                       const struct instantiation *function) {
  struct route *routes = find_routes(function);
  for (size_t i = 0; i < function->regions.count; ++i) {
    const struct region *it = &function->regions.items[i];
    if (it->kind == EP_SKIPPED || it->kind == EP_GAP ||
        is_excluded(function, it->file, it->range, routes[it->file],
                    it->kind >= EP_BRANCH ? EXCLUDES_BRANCHES : EXCLUDES_ALL))
      continue;
    if (it->kind == EP_CODE)
      add_code(self, function, it, routes[it->file]);
    else if (it->kind >= EP_BRANCH)
      add_branch(self, function, it, routes[it->file]);
  }
  for (size_t i = 0; i < function->decisions.count; ++i) {
    const struct decision *it = &function->decisions.items[i];
    struct route route = routes[it->file];
    if (is_excluded(function, it->file, it->range, route, EXCLUDES_BRANCHES))
      continue;
    size_t index = place_index(
        &self->decisions, ep_hash(hash_range(route.hash, it->range), it->logic),
        function);
    if (index == self->source->decisions.count)
      EP_APPEND(self->source->decisions,
                (struct decision){.range = route.root ? *route.root : it->range,
                                  .logic = it->logic});
    add_decision(&self->source->decisions.items[index], it);
  }
  free(routes);
}

static void add_to_function(struct uniting *self, size_t index,
                            struct instantiation *instantiation) {
  struct function *function = &self->source->functions.items[index];
  size_t name =
      index_for(&self->names, ep_hash(instantiation->name_hash, index),
                function->names.count);
  bool is_new = name >= function->names.count;
  if (is_new) {
    name = function->names.count;
    EP_APPEND(function->names,
              (struct function_name){instantiation->name,
                                     instantiation->name_hash, 0});
  }
  if (is_new || !instantiation->is_unused)
    EP_APPEND(function->instantiations, instantiation);
  uint64_t count = count_of(instantiation->regions.items);
  add_count(&function->names.items[name].count, count);
  add_count(&function->count, count);
}

static bool starts_in_macro(const struct instantiation *function) {
  if (function->files.count < 2)
    return false;
  const struct function_file *macro = &function->files.items[1];
  const struct region *regions = function->regions.items;
  return macro->region_count && macro->expansion != EP_NONE &&
         (is_moved(function) ||
          !ep_is_before(regions->range.start,
                        regions[macro->expansion].range.start));
}

static void add_instantiation(struct uniting *self,
                              struct instantiation *instantiation) {
  struct ep_position start = instantiation->regions.items->range.start;
  uint64_t place = hash_position(0, start);
  // One use of a macro may define several functions.
  if (starts_in_macro(instantiation))
    place = hash_position(place, extent_of(instantiation, 1).start);
  size_t next = self->source->functions.count,
         index = index_for(&self->starts, place, next);
  struct ep_position end = extent_of(instantiation, 0).end;
  if (index == next)
    EP_APPEND(self->source->functions,
              (struct function){.start = start,
                                .last_line = last_line_of(instantiation)});
  add_to_function(self, index, instantiation);
  add_places(self, instantiation);
  if (!instantiation->is_unused)
    index_for(&self->ends, hash_position(0, end), index);
}

/// An unused function has one region, which takes in its comments too. That
/// must not stand beside the real regions, from another file or module. A
/// constructor's real ones may start earlier, with its initialisers.
static bool stands_in(struct uniting *self, struct instantiation *unused) {
  size_t index =
      find_index(self->ends, hash_position(0, extent_of(unused, 0).end));
  if (index != NOT_FOUND)
    add_to_function(self, index, unused);
  return index == NOT_FOUND;
}

static void drop_excluded_functions(struct source *source) {
  size_t kept = 0;
  for (size_t i = 0; i < source->functions.count; ++i) {
    struct function it = source->functions.items[i];
    if (take_out(source->file->left_out, it.start.line, EXCLUDES_ALL))
      free_function(&it);
    else
      source->functions.items[kept++] = it;
  }
  source->functions.count = kept;
}

static uint32_t most_missed_on(const struct source_path *file, uint32_t line) {
  for (size_t i = 0; i < file->exclusions.markers.count; ++i) {
    const struct marker *it = &file->exclusions.markers.items[i];
    if (it->exclusion == EXCLUDES_MISSED_OUTCOMES && it->lines.first <= line &&
        line <= it->lines.last)
      return it->most_missed;
  }
  return UINT32_MAX; // The text is not there to tell.
}

/// Where a line has more missed outcomes than its marker allows, the rest stay.
static void drop_missed_outcomes(struct source *source) {
  struct left_out *left_out = source->file->left_out;
  struct table dropped = {0}; // By line and number.
  for (size_t i = 0; left_out->of[EXCLUDES_MISSED_OUTCOMES].count &&
                     i < source->branches.count;
       ++i) {
    struct outcomes *it = &source->branches.items[i].outcomes;
    uint32_t line = source->branches.items[i].range.start.line;
    for (int side = WHEN_TRUE; side <= WHEN_FALSE; ++side) {
      if (!it->is_possible[side] || it->counts[side] ||
          !take_out(left_out, line, EXCLUDES_MISSED_OUTCOMES))
        continue;
      uint32_t earlier = 0;
      while (!add_hash(&dropped, (uint64_t)line << 32 | earlier))
        ++earlier;
      it->is_possible[side] = earlier >= most_missed_on(source->file, line);
    }
  }
  free_table(&dropped);
}

void free_function(struct function *function) {
  free(function->names.items);
  free(function->instantiations.items);
}

static void count(struct totals *totals, enum measure measure, bool is_hit) {
  ++totals->of[measure].found;
  totals->of[measure].hit += is_hit;
}

static void count_all(const struct uniting *self, struct source *source) {
  struct totals *totals = &source->totals;
  for (size_t i = 0; i < self->region_has_run.count; ++i)
    count(totals, REGIONS, self->region_has_run.items[i]);
  for (size_t i = 0; i < source->functions.count; ++i) {
    const struct function *it = &source->functions.items[i];
    count(totals, FUNCTIONS, it->count);
    for (size_t j = 0; j < it->names.count; ++j)
      count(totals, INSTANTIATIONS, it->names.items[j].count);
  }
  for (size_t i = 0; i < source->branches.count; ++i)
    add_ratio(&totals->of[BRANCHES],
              ratio_of(&source->branches.items[i].outcomes));
  for (size_t i = 0; i < source->decisions.count; ++i) {
    struct decision *it = &source->decisions.items[i];
    find_covered_conditions(it);
    for (size_t j = 0; j < it->conditions.count; ++j)
      if (!it->conditions.items[j].is_constant)
        count(totals, CONDITIONS, it->conditions.items[j].is_covered);
  }
}

void unite_functions(instantiations *list, struct source *source) {
  struct uniting self = {.source = source};
  for (size_t i = 0; i < list->count; ++i)
    if (!list->items[i]->is_unused)
      add_instantiation(&self, list->items[i]);
  size_t kept = 0;
  for (size_t i = 0; i < list->count; ++i) {
    struct instantiation *it = list->items[i];
    if (it->is_unused && !stands_in(&self, it))
      continue;
    if (it->is_unused)
      add_instantiation(&self, it);
    list->items[kept++] = it;
  }
  list->count = kept;
  drop_excluded_functions(source);
  drop_missed_outcomes(source);
  count_all(&self, source);

  free_places(&self.regions);
  free_places(&self.branches);
  free_places(&self.decisions);
  free(self.region_has_run.items);
  free_table(&self.starts);
  free_table(&self.ends);
  free_table(&self.names);
}
