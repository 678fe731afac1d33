#include "lines.h"

#include "instantiation.h"

static bool is_span(const struct region *region) {
  return region->kind < EP_BRANCH;
}

void add_shape(struct shapes *shapes, const struct instantiation *function,
               uint32_t file) {
  const struct function_file *part = &function->files.items[file];
  const struct region *first = &function->regions.items[part->first_region],
                      *end = first + part->region_count;
  uint64_t hash = 0;
  size_t count = 0;
  for (const struct region *it = first; it < end; ++it)
    if (is_span(it)) {
      hash = ep_hash(hash_range(hash, it->range), it->kind);
      ++count;
    }
  if (!count)
    return;

  size_t index = index_for(&shapes->table, hash, shapes->list.count);
  if (index == shapes->list.count || shapes->list.items[index].count != count) {
    index = shapes->list.count;
    APPEND(shapes->list,
           (struct shape){extent_of(function, file),
                          allocate(count * sizeof(struct span)), count});
  }
  struct span *span = shapes->list.items[index].spans;
  for (const struct region *it = first; it < end; ++it)
    if (is_span(it)) {
      *span = (struct span){it->range, span->count, it->kind, span->tests};
      add_tests(&span->tests, it->tests);
      add_count(&span++->count, count_of(it));
    }
}

/// The shapes of one function or macro.
struct family {
  struct range extent;
  LIST(struct shape *) shapes;
  ranges holes;
};

typedef LIST(struct family) families;

static int by_extent(const void *left, const void *right) {
  return compare_ranges(((const struct shape *)left)->extent,
                        ((const struct shape *)right)->extent);
}

static bool skips(const struct shape *shape, struct ep_position position) {
  for (size_t i = 0; i < shape->count; ++i)
    if (shape->spans[i].kind == EP_SKIPPED &&
        contains(shape->spans[i].range, (struct range){position, position}))
      return true;
  return false;
}

/// Build variants start apart if `#ifdef` chooses the function's heading.
static bool belongs_to(const struct shape *shape, const struct family *family) {
  return !ep_compare_positions(shape->extent.start, family->extent.start) ||
         (!ep_compare_positions(shape->extent.end, family->extent.end) &&
          skips(*family->shapes.items, shape->extent.start));
}

static void add_hole(ranges *holes, struct range hole) {
  struct range *last = holes->count ? &holes->items[holes->count - 1] : NULL;
  if (!last || ep_is_before(last->end, hole.start))
    APPEND(*holes, hole);
  else if (ep_is_before(last->end, hole.end))
    last->end = hole.end;
}

static families find_families(struct shapes *shapes) {
  SORT_IF_NEEDED(shapes->list, by_extent);
  families all = {0};
  size_t *open = allocate(shapes->list.count * sizeof *open), depth = 0;
  for (size_t i = 0; i < shapes->list.count; ++i) {
    struct shape *shape = &shapes->list.items[i];
    while (depth && !contains(all.items[open[depth - 1]].extent, shape->extent))
      --depth;
    struct family *outer = depth ? &all.items[open[depth - 1]] : NULL;
    if (!outer || !belongs_to(shape, outer)) {
      if (outer)
        add_hole(&outer->holes, shape->extent);
      open[depth++] = all.count;
      APPEND(all, (struct family){.extent = shape->extent});
    }
    APPEND(all.items[open[depth - 1]].shapes, shape);
  }
  free(open);
  return all;
}

/// A line of one family.
struct share {
  struct line line;
  size_t family;
};

struct shares {
  LIST(struct share) list;
  size_t family; ///< Of those that are added next.
};

static void add_share(void *context, struct line line) {
  struct shares *shares = context;
  APPEND(shares->list, (struct share){line, shares->family});
}

static int by_line(const void *left, const void *right) {
  const struct share *a = left, *b = right;
  return a->line.number != b->line.number
             ? EP_COMPARE(a->line.number, b->line.number)
             : EP_COMPARE(a->family, b->family);
}

static void exclude_segments(text_segments *segments,
                             const struct source_path *file) {
  line_ranges lines = file->exclusions.of[EXCLUDES_ALL];
  if (!file->heeds_markers || !lines.count || !segments->count)
    return;
  ranges holes = {0};
  for (size_t i = 0; i < lines.count; ++i)
    APPEND(holes, (struct range){{lines.items[i].first, 1},
                                 {lines.items[i].last + 1, 1}});
  cut_holes(segments, holes);
  free(holes.items);
}

static void unite_shares(struct shares *shares, struct source *source) {
  SORT_IF_NEEDED(shares->list, by_line);
  const struct share *it = shares->list.items;
  uint64_t sum = 0;
  for (size_t i = 0; i < shares->list.count; ++i) {
    if (is_excluded(source->file, it[i].line.number, EXCLUDES_ALL))
      continue;
    if (!i || it[i].line.number != it[i - 1].line.number)
      APPEND(source->lines, it[i].line);
    if (!i || by_line(&it[i - 1], &it[i]))
      sum = 0;
    add_count(&sum, it[i].line.count);
    struct line *line = &source->lines.items[source->lines.count - 1];
    line->count = MAX(line->count, sum);
    add_tests(&line->tests, it[i].line.tests);
  }
}

void find_lines(struct shapes *shapes, struct source *source,
                bool with_segments) {
  families all = find_families(shapes);
  struct shares shares = {0};
  text_segments layers = {0};
  for (; shares.family < all.count; ++shares.family) {
    struct family *family = &all.items[shares.family];
    for (size_t i = 0; i < family->shapes.count; ++i) {
      struct shape *shape = family->shapes.items[i];
      text_segments segments = flatten(shape->spans, shape->count);
      if (family->holes.count)
        cut_holes(&segments, family->holes);
      visit_lines(segments, add_share, &shares);
      for (size_t j = 0; with_segments && j < segments.count; ++j)
        APPEND(layers, segments.items[j]);
      free(segments.items);
      free(shape->spans);
    }
    free(family->shapes.items);
    free(family->holes.items);
  }
  unite_shares(&shares, source);
  layers = overlay(layers);
  exclude_segments(&layers, source->file);
  source->segments.items = layers.items;
  source->segments.count = layers.count;

  free(shares.list.items);
  free(all.items);
  free(shapes->list.items);
  free_table(&shapes->table);
}
