#include "lines.h"

#include "instantiation.h"

static bool is_span(const struct instantiation *function,
                    const struct region *region) {
  return region->kind < EP_BRANCH && !is_mark(function, region);
}

/// Each function's calls are a family of their own, known by where it starts.
static void add_marked_line(struct shapes *shapes,
                            const struct instantiation *function,
                            const struct region *mark) {
  struct line line = {mark->range.end.line, mark->tests, count_of(mark)};
  uint32_t column = mark->range.start.column;
  if (column == EP_LINE_COLUMN)
    EP_APPEND(shapes->marked_lines, (struct share){line, 0});
  else if (column == EP_FIRST_LINE_COLUMN ||
           column == EP_PARTIAL_FIRST_LINE_COLUMN)
    EP_APPEND(
        shapes->marked_lines,
        (struct share){line, function->regions.items->range.start.column});
}

void add_shape(const struct model *model, struct shapes *shapes,
               const struct instantiation *function, uint32_t file) {
  const struct function_file *part = &function->files.items[file];
  const struct region *first = &function->regions.items[part->first_region],
                      *end = first + part->region_count;
  // A measured function's own shape keeps a derived one around it off its text.
  bool needs_spans = !function->has_marks || model->wants_segments;
  uint64_t hash = function->has_marks;
  size_t count = 0;
  for (const struct region *it = first; it < end; ++it)
    if (is_mark(function, it)) {
      add_marked_line(shapes, function, it);
    } else if (is_span(function, it) && (needs_spans || (!file && !count))) {
      hash = ep_hash(hash_range(hash, it->range), it->kind);
      ++count;
    }
  if (!count)
    return;

  size_t index = index_for(&shapes->table, hash, shapes->list.count);
  if (index == shapes->list.count || shapes->list.items[index].count != count) {
    index = shapes->list.count;
    EP_APPEND(shapes->list,
              (struct shape){extent_of(function, file),
                             allocate(count * sizeof(struct span)), count,
                             function->has_marks});
  }
  struct span *span = shapes->list.items[index].spans;
  for (const struct region *it = first; needs_spans && it < end; ++it)
    if (is_span(function, it)) {
      *span = (struct span){it->range, span->count, it->kind, span->tests};
      add_tests(&span->tests, it->tests);
      add_count(&span++->count, count_of(it));
    }
}

/// The shapes of one function or macro.
struct family {
  struct range extent;
  EP_LIST(struct shape *) shapes;
  ranges holes;
};

typedef EP_LIST(struct family) families;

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
    EP_APPEND(*holes, hole);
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
      EP_APPEND(all, (struct family){.extent = shape->extent});
    }
    EP_APPEND(all.items[open[depth - 1]].shapes, shape);
  }
  free(open);
  return all;
}

struct shares {
  share_list list;
  size_t family; ///< Of those that are added next.
};

static void add_share(void *context, struct line line) {
  struct shares *shares = context;
  EP_APPEND(shares->list, (struct share){line, shares->family});
}

static int by_line(const void *left, const void *right) {
  const struct share *a = left, *b = right;
  return a->line.number != b->line.number
             ? EP_COMPARE(a->line.number, b->line.number)
             : EP_COMPARE(a->family, b->family);
}

static void exclude_segments(text_segments *segments,
                             const struct source_path *file) {
  line_ranges lines = file->left_out->of[EXCLUDES_ALL];
  if (!lines.count || !segments->count)
    return;
  ranges holes = {0};
  for (size_t i = 0; i < lines.count; ++i)
    EP_APPEND(holes, (struct range){{lines.items[i].first, 1},
                                    {lines.items[i].last + 1, 1}});
  cut_holes(segments, holes);
  free(holes.items);
}

typedef EP_LIST(struct line) line_list;

/// Frees the shares.
static line_list unite_shares(share_list shares) {
  SORT_IF_NEEDED(shares, by_line);
  const struct share *it = shares.items;
  line_list lines = {0};
  uint64_t sum = 0;
  for (size_t i = 0; i < shares.count; ++i) {
    if (!i || it[i].line.number != it[i - 1].line.number)
      EP_APPEND(lines, it[i].line);
    if (!i || by_line(&it[i - 1], &it[i]))
      sum = 0;
    add_count(&sum, it[i].line.count);
    struct line *line = &lines.items[lines.count - 1];
    line->count = MAX(line->count, sum);
    add_tests(&line->tests, it[i].line.tests);
  }
  free(shares.items);
  return lines;
}

/// Frees both lists. A line that is in both gets the sum.
static line_list merge_lines(line_list first, line_list more) {
  if (!more.count)
    return first;
  line_list all = {0};
  size_t next = 0;
  for (size_t i = 0; i < more.count; ++i) {
    while (next < first.count &&
           first.items[next].number < more.items[i].number)
      EP_APPEND(all, first.items[next++]);
    if (next == first.count ||
        first.items[next].number > more.items[i].number) {
      EP_APPEND(all, more.items[i]);
    } else {
      add_count(&first.items[next].count, more.items[i].count);
      add_tests(&first.items[next].tests, more.items[i].tests);
    }
  }
  while (next < first.count)
    EP_APPEND(all, first.items[next++]);
  free(first.items);
  free(more.items);
  return all;
}

/// A function's first line is code. Clang gives no text to an unused one that a
/// system header's macro has defined.
static line_list add_first_lines(line_list lines, const struct source *source) {
  share_list missing = {0};
  for (size_t i = 0; i < source->functions.count; ++i) {
    const struct function *it = &source->functions.items[i];
    struct line line = {.number = it->start.line};
    if (!it->count && it->instantiations.items[0]->is_unused &&
        !(lines.count && bsearch(&line, lines.items, lines.count, sizeof line,
                                 by_line_number)))
      EP_APPEND(missing, (struct share){line, 0});
  }
  return merge_lines(lines, unite_shares(missing));
}

void find_lines(const struct model *model, struct shapes *shapes,
                struct source *source) {
  families all = find_families(shapes);
  struct shares derived = {0};
  text_segments layers = {0};
  for (size_t number = 0; number < all.count; ++number) {
    struct family *family = &all.items[number];
    derived.family = number;
    for (size_t i = 0; i < family->shapes.count; ++i) {
      struct shape *shape = family->shapes.items[i];
      bool gives_lines = !shape->has_marks;
      text_segments segments = gives_lines || model->wants_segments
                                   ? flatten(shape->spans, shape->count)
                                   : (text_segments){0};
      if (family->holes.count && segments.count)
        cut_holes(&segments, family->holes);
      if (gives_lines)
        visit_lines(segments, add_share, &derived);
      for (size_t j = 0; model->wants_segments && j < segments.count; ++j)
        EP_APPEND(layers, segments.items[j]);
      free(segments.items);
      free(shape->spans);
    }
    free(family->shapes.items);
    free(family->holes.items);
  }
  line_list lines = merge_lines(unite_shares(shapes->marked_lines),
                                unite_shares(derived.list));
  lines = add_first_lines(lines, source);
  source->lines.items = lines.items;
  for (size_t i = 0; i < lines.count; ++i)
    if (!take_out(source->file->left_out, lines.items[i].number, EXCLUDES_ALL))
      lines.items[source->lines.count++] = lines.items[i];
  layers = overlay(layers);
  exclude_segments(&layers, source->file);
  source->segments.items = layers.items;
  source->segments.count = layers.count;

  free(all.items);
  free(shapes->list.items);
  free_table(&shapes->table);
}
