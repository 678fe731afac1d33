#include "function_codec.h"

enum { FIRST_IS_POSSIBLE = 1, SECOND_IS_POSSIBLE = 2 };

static void pack_range(GString *to, struct range range) {
  pack_number(to, range.start.line);
  pack_number(to, range.start.column);
  pack_number(to, range.end.line - range.start.line);
  pack_number(to, range.end.column);
}

static struct range unpack_range(struct unpacking *from) {
  struct range range;
  range.start.line = unpack_at_most(from, MAX_LINE);
  range.start.column = unpack_at_most(from, END_OF_LINE);
  range.end.line =
      range.start.line + unpack_at_most(from, MAX_LINE - range.start.line);
  range.end.column = unpack_at_most(from, END_OF_LINE);
  from->has_failed |= !range.start.line || ep_is_before(range.end, range.start);
  return range;
}

static void pack_source(GString *to, const struct source_path *source) {
  pack_number(to, source->number + 1);
}

static const struct source_path *unpack_source(struct unpacking *from,
                                               const struct legend *legend) {
  size_t index = find_index(legend->source_table, unpack_number(from));
  from->has_failed |= index == NOT_FOUND;
  return index == NOT_FOUND ? NULL : legend->sources.items[index];
}

static void pack_region(GString *to, const struct region *region) {
  const struct outcomes *it = &region->outcomes;
  pack_number(to, region->kind);
  pack_number(to, region->file);
  pack_number(to, region->expanded_file);
  pack_range(to, region->range);
  pack_number(to, it->is_possible[WHEN_TRUE] * FIRST_IS_POSSIBLE |
                      it->is_possible[WHEN_FALSE] * SECOND_IS_POSSIBLE);
  pack_number(to, it->counts[WHEN_TRUE]);
  pack_number(to, it->counts[WHEN_FALSE]);
  pack_number(to, region->tests ? list_tests(region->tests)->number : 0);
}

static struct region unpack_region(struct unpacking *from, size_t files,
                                   const struct legend *legend) {
  struct region it = {.kind = unpack_at_most(from, EP_MCDC_BRANCH)};
  it.file = unpack_at_most(from, files - 1);
  it.expanded_file = unpack_at_most(from, files - 1);
  it.range = unpack_range(from);
  uint32_t possible =
      unpack_at_most(from, FIRST_IS_POSSIBLE | SECOND_IS_POSSIBLE);
  it.outcomes.is_possible[WHEN_TRUE] = possible & FIRST_IS_POSSIBLE;
  it.outcomes.is_possible[WHEN_FALSE] = possible & SECOND_IS_POSSIBLE;
  it.outcomes.counts[WHEN_TRUE] = unpack_number(from);
  it.outcomes.counts[WHEN_FALSE] = unpack_number(from);
  size_t set = find_index(legend->set_table, unpack_number(from));
  it.tests = set == NOT_FOUND ? 0 : legend->sets.items[set];
  from->has_failed |= it.kind == EP_MCDC_DECISION;
  return it;
}

static void pack_decision(GString *to, const struct decision *decision) {
  pack_number(to, decision->file);
  pack_range(to, decision->range);
  pack_number(to, decision->logic);
  pack_number(to, decision->conditions.count);
  for (size_t i = 0; i < decision->conditions.count; ++i) {
    const struct condition *it = &decision->conditions.items[i];
    pack_source(to, it->spelling.source);
    pack_range(to, it->spelling.range);
    pack_number(to, it->is_constant);
    pack_number(to, it->next[0]);
    pack_number(to, it->next[1]);
  }
  pack_number(to, decision->vectors.count);
  for (size_t i = 0; i < decision->vectors.count; ++i)
    pack_bytes(to, decision->vectors.items[i], decision->conditions.count + 1);
}

static struct decision unpack_decision(struct unpacking *from, size_t files,
                                       const struct legend *legend) {
  struct decision it = {.file = unpack_at_most(from, files - 1)};
  it.range = unpack_range(from);
  it.logic = unpack_number(from);
  for (uint32_t count = unpack_count(from);
       it.conditions.count < count && !from->has_failed;) {
    struct condition condition = {.spelling.source =
                                      unpack_source(from, legend)};
    condition.spelling.range = unpack_range(from);
    condition.is_constant = unpack_at_most(from, true);
    for (int value = 0; !legend->lacks_links && value < 2; ++value) {
      uint32_t next = condition.next[value] = unpack_at_most(from, count);
      from->has_failed |= next && next <= it.conditions.count + 1;
    }
    EP_APPEND(it.conditions, condition);
  }
  const char *previous = "";
  for (uint32_t count = unpack_count(from); count-- && !from->has_failed;) {
    char *vector = text_of(unpack_bytes(from));
    from->has_failed |= strspn(vector, "FT-") != it.conditions.count + 1 ||
                        vector[it.conditions.count + 1] || *vector == '-' ||
                        strcmp(previous, vector) > 0;
    previous = EP_APPEND(it.vectors, vector);
  }
  return it;
}

void pack_instantiation(GString *to, const struct instantiation *function) {
  pack_number(to, function->name_hash);
  pack_number(to, function->is_unused);
  pack_number(to, function->files.count);
  for (size_t i = 0; i < function->files.count; ++i)
    pack_source(to, function->files.items[i].source);
  pack_number(to, function->regions.count);
  for (size_t i = 0; i < function->regions.count; ++i)
    pack_region(to, &function->regions.items[i]);
  pack_number(to, function->decisions.count);
  for (size_t i = 0; i < function->decisions.count; ++i)
    pack_decision(to, &function->decisions.items[i]);
}

struct instantiation *unpack_instantiation(struct bytes bytes,
                                           const struct legend *legend) {
  struct unpacking from = {bytes, false};
  struct instantiation *it = allocate(sizeof *it);
  it->name_hash = unpack_number(&from);
  it->is_unused = unpack_at_most(&from, true);
  for (uint32_t count = unpack_count(&from); count-- && !from.has_failed;)
    EP_APPEND(it->files, (struct function_file){unpack_source(&from, legend),
                                                .expansion = EP_NONE});
  from.has_failed |= !it->files.count;

  uint32_t count = unpack_count(&from), last_file = 0;
  it->regions.items = allocate(count * sizeof *it->regions.items);
  while (count-- && !from.has_failed) {
    struct region region = unpack_region(&from, it->files.count, legend);
    from.has_failed |= region.file < last_file;
    last_file = region.file;
    append_region(it, region);
  }
  for (count = unpack_count(&from); count-- && !from.has_failed;)
    EP_APPEND(it->decisions, unpack_decision(&from, it->files.count, legend));

  if (from.has_failed || from.rest.size || !it->files.count ||
      !it->files.items->region_count) {
    free_instantiation(it);
    return NULL;
  }
  it->key = key_of(it);
  return it;
}
