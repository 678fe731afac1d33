#include "decisions.h"

#include "test_vectors.h"

static const char unsound[] =
    "the conditions of a decision do not fit together";

/// A decision of the mapping, and the conditions that have been found for it.
struct group {
  const struct ep_region *region;
  const struct ep_region **conditions; ///< By ID.
  struct group *outer;                 ///< The decision that it lies in.
};

static struct range range_of(const struct ep_region *region) {
  return (struct range){region->start, region->end};
}

/// By file and place. A decision comes before what it holds.
static int by_place(const void *left, const void *right) {
  const struct ep_region *a = *(const struct ep_region *const *)left,
                         *b = *(const struct ep_region *const *)right;
  int order = a->file != b->file ? EP_COMPARE(a->file, b->file)
                                 : compare_ranges(range_of(a), range_of(b));
  if (!order)
    order = (b->kind == EP_MCDC_DECISION) - (a->kind == EP_MCDC_DECISION);
  // Of the decisions in a macro's argument, the first gets the first
  // conditions.
  if (!order && a->kind == EP_MCDC_DECISION)
    return EP_COMPARE(b, a);
  return order ? order : EP_COMPARE(a, b);
}

/// Gives a condition to the innermost decision that lacks its ID. In the
/// argument of a macro, all have the same place.
static void add_condition(struct group *group, const struct ep_region *region) {
  uint32_t id = region->mcdc[0] - 1;
  for (; group; group = group->outer)
    if (id < group->region->mcdc[1] && !group->conditions[id]) {
      group->conditions[id] = region;
      return;
    }
}

/// Fills `groups`, which has room for all, and returns how many there are.
/// `slots` has room for all their conditions.
static size_t group_conditions(const struct ep_mapping *mapping,
                               struct group *groups,
                               const struct ep_region **slots) {
  EP_LIST(const struct ep_region *) order = {0};
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    const struct ep_region *it = &mapping->regions.items[i];
    if (it->kind == EP_EXPANSION || it->kind >= EP_MCDC_DECISION)
      EP_APPEND(order, it);
  }
  EP_SORT(order, by_place);

  // For each file, the decision in which it is expanded.
  struct group **around = allocate(mapping->files.count * sizeof *around);
  struct group *open = NULL;
  size_t count = 0;
  for (size_t i = 0; i < order.count; ++i) {
    const struct ep_region *it = order.items[i];
    if (i && it->file != order.items[i - 1]->file)
      open = around[it->file];
    while (open && open->region->file == it->file &&
           !contains(range_of(open->region), range_of(it)))
      open = open->outer;
    if (it->kind == EP_EXPANSION) {
      around[it->expanded_file] = open;
    } else if (it->kind == EP_MCDC_BRANCH) {
      add_condition(open, it);
    } else {
      groups[count] = (struct group){it, slots, open};
      slots += it->mcdc[1];
      open = &groups[count++];
    }
  }
  free(around);
  free(order.items);
  return count;
}

/// Clang 18, which allows six conditions, leaves out those that are macros of a
/// system header. Such a decision cannot be judged, and llvm-cov drops it too.
enum { MOST_IN_CLANG_18 = 6 };

static bool has_hidden_condition(const struct group *group) {
  size_t count = group->region->mcdc[1];
  for (size_t i = 0; count <= MOST_IN_CLANG_18 && i < count; ++i)
    if (!group->conditions[i])
      return true;
  return false;
}

static int by_text(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

/// 'T' or 'F' for a constant condition, as far as can be told, and else 0.
/// Before LLVM 20, the mapping does not say which it is.
static char value_of_constant(const struct ep_region *region,
                              const struct decision *decision, size_t index) {
  if (!decision->conditions.items[index].is_constant)
    return 0;
  if (region->count.kind != region->false_count.kind)
    return region->count.kind == EP_ZERO ? 'F' : 'T';
  for (size_t i = 0; i < decision->vectors.count; ++i)
    if (decision->vectors.items[i][index + 1] != '-')
      return decision->vectors.items[i][index + 1];
  return 0;
}

/// In `a && false`, no value of `a` changes the result. This takes each
/// constant out of the diagram, and then each condition whose two ways have
/// become one.
static void find_idle_conditions(struct decision *decision,
                                 const struct diagram *diagram,
                                 const struct group *group) {
  // By ID, and then for the results false and true: what each comes down to.
  size_t count = diagram->count;
  size_t *reduced = allocate((count + 2) * sizeof *reduced);
  size_t(*next)[2] = allocate(count * sizeof *next);
  for (size_t i = count; i--;) {
    uint32_t id = diagram->order[i];
    for (int value = 0; value < 2; ++value) {
      uint32_t to = diagram->nodes[id].next[value];
      next[id][value] = to == EP_NONE ? count + value : reduced[to];
    }
    char value = value_of_constant(group->conditions[id], decision, i);
    reduced[id] = value                        ? next[id][value == 'T']
                  : next[id][0] == next[id][1] ? next[id][0]
                                               : id;
  }
  bool *matters = allocate(count + 2);
  matters[*reduced] = true;
  for (size_t i = 0; i < count; ++i) {
    uint32_t id = diagram->order[i];
    if (matters[id])
      matters[next[id][0]] = matters[next[id][1]] = true;
    decision->conditions.items[i].is_constant |= !matters[id];
  }
  free(matters);
  free(next);
  free(reduced);
}

static void link_conditions(struct decision *decision,
                            const struct diagram *diagram) {
  uint32_t *places = ep_allocate(diagram->count, sizeof *places);
  for (uint32_t i = 0; i < diagram->count; ++i)
    places[diagram->order[i]] = i + 1;
  for (size_t i = 0; i < diagram->count; ++i)
    for (int value = 0; value < 2; ++value) {
      uint32_t next = diagram->nodes[diagram->order[i]].next[value];
      decision->conditions.items[i].next[value] =
          next == EP_NONE ? 0 : places[next];
    }
  free(places);
}

static const char *add_group(struct instantiation *self,
                             const struct group *group,
                             struct function_evidence evidence) {
  struct diagram diagram;
  bool is_sound =
      make_diagram(&diagram, group->conditions, group->region->mcdc[1]);
  struct decision decision = {.range = range_of(group->region),
                              .file = group->region->file};
  for (size_t i = 0; is_sound && i < diagram.count; ++i) {
    const struct ep_region *it = group->conditions[diagram.order[i]];
    EP_APPEND(
        decision.conditions,
        (struct condition){{self->files.items[it->file].source, range_of(it)},
                           .is_constant = it->count.kind == EP_ZERO ||
                                          it->false_count.kind == EP_ZERO});
    for (size_t field = 0; field < G_N_ELEMENTS(it->mcdc); ++field)
      decision.logic = ep_hash(decision.logic, it->mcdc[field]);
  }
  if (is_sound)
    link_conditions(&decision, &diagram);
  is_sound = is_sound && (!evidence.counts ||
                          read_test_vectors(&diagram, group->region->mcdc[0],
                                            evidence, &decision));
  if (is_sound)
    find_idle_conditions(&decision, &diagram, group);
  free_diagram(&diagram);
  EP_SORT(decision.vectors, by_text);
  EP_APPEND(self->decisions, decision);
  return is_sound ? NULL : unsound;
}

const char *find_decisions(struct instantiation *self,
                           const struct ep_mapping *mapping,
                           struct function_evidence evidence) {
  size_t count = 0, conditions = 0;
  for (size_t i = 0; i < mapping->regions.count; ++i)
    if (mapping->regions.items[i].kind == EP_MCDC_DECISION) {
      ++count;
      conditions += mapping->regions.items[i].mcdc[1];
    }
  if (!count)
    return NULL;
  if (conditions > MOST_IN_CLANG_18 * mapping->regions.count)
    return unsound;

  struct group *groups = allocate(count * sizeof *groups);
  const struct ep_region **slots = allocate(conditions * sizeof *slots);
  count = group_conditions(mapping, groups, slots);
  const char *fault = NULL;
  for (size_t i = 0; !fault && i < count; ++i)
    if (!has_hidden_condition(&groups[i]))
      fault = add_group(self, &groups[i], evidence);
  free(slots);
  free(groups);
  return fault;
}

void add_decision(struct decision *sum, const struct decision *more) {
  for (size_t i = sum->conditions.count; i < more->conditions.count; ++i)
    EP_APPEND(sum->conditions, more->conditions.items[i]);
  if (sum->conditions.count != more->conditions.count)
    return; // Only the hash of their logic is the same.
  for (size_t i = 0; i < sum->conditions.count; ++i) {
    struct condition *it = &sum->conditions.items[i];
    it->is_constant &= more->conditions.items[i].is_constant;
    for (int value = 0; value < 2; ++value)
      it->next[value] =
          MAX(it->next[value], more->conditions.items[i].next[value]);
  }

  size_t known = sum->vectors.count;
  for (size_t i = 0; i < more->vectors.count; ++i) {
    char *const *vector = &more->vectors.items[i];
    if (!known ||
        !bsearch(vector, sum->vectors.items, known, sizeof *vector, by_text))
      EP_APPEND(sum->vectors, g_strdup(*vector));
  }
  if (sum->vectors.count > known)
    EP_SORT(sum->vectors, by_text);
}

/// The one condition that both vectors have evaluated, with different values;
/// or NOT_FOUND if there is none, or more than one.
static size_t sole_difference(const char *a, const char *b) {
  size_t found = NOT_FOUND;
  for (size_t i = 1; a[i]; ++i) {
    if (a[i] == b[i] || a[i] == '-' || b[i] == '-')
      continue;
    if (found != NOT_FOUND)
      return NOT_FOUND;
    found = i - 1;
  }
  return found;
}

void find_covered_conditions(struct decision *decision) {
  char *const *vectors = decision->vectors.items;
  size_t count = decision->vectors.count, first_true = 0, open = 0;
  while (first_true < count && *vectors[first_true] == 'F')
    ++first_true;
  for (size_t i = 0; i < decision->conditions.count; ++i) {
    decision->conditions.items[i].is_covered = false;
    open += !decision->conditions.items[i].is_constant;
  }
  for (size_t i = 0; open && i < first_true; ++i)
    for (size_t j = first_true; j < count; ++j) {
      size_t index = sole_difference(vectors[i], vectors[j]);
      if (index == NOT_FOUND)
        continue;
      struct condition *it = &decision->conditions.items[index];
      open -= !it->is_covered && !it->is_constant;
      it->is_covered = true;
    }
}

void free_decision(struct decision *decision) {
  for (size_t i = 0; i < decision->vectors.count; ++i)
    free(decision->vectors.items[i]);
  free(decision->vectors.items);
  free(decision->conditions.items);
}
