#include "segments.h"

static int by_nesting(const void *left, const void *right) {
  const struct span *a = left, *b = right;
  int order = compare_ranges(a->range, b->range);
  if (!order)
    order = EP_COMPARE(a->kind, b->kind);
  return order ? order : EP_COMPARE(b->count, a->count);
}

/// Of spans with one range, keeps the first: code before an expansion, and the
/// highest count. Returns how many are left.
static size_t sort_spans(struct span *spans, size_t count) {
  sort_if_needed(spans, count, sizeof *spans, by_nesting);
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i)
    if (!kept || compare_ranges(spans[kept - 1].range, spans[i].range))
      spans[kept++] = spans[i];
    else if (spans[kept - 1].kind == spans[i].kind)
      add_tests(&spans[kept - 1].tests, spans[i].tests);
  return kept;
}

/// Appends a segment, unless it only repeats the last.
static void append(text_segments *segments, struct text_segment it) {
  const struct text_segment *last =
      segments->count ? &segments->items[segments->count - 1] : NULL;
  if (!last || it.is_entry || last->is_entry || last->is_code != it.is_code ||
      last->count != it.count || last->tests != it.tests)
    EP_APPEND(*segments, it);
}

/// `span` is null outside them all.
static void begin_segment(text_segments *segments, const struct span *span,
                          struct ep_position start, bool is_entry) {
  bool is_code = span && span->kind != EP_SKIPPED;
  append(segments,
         (struct text_segment){start, is_code ? span->count : 0, is_code,
                               is_entry, is_code && span->kind == EP_GAP,
                               is_code ? span->tests : 0});
}

/// The spans that have started. Each rules over those below it until it ends.
struct open_spans {
  const struct span **items;
  size_t count;
};

static const struct span *innermost(struct open_spans open) {
  return open.count ? open.items[open.count - 1] : NULL;
}

/// Ends the spans that do not go beyond `limit`.
static void close_spans(text_segments *segments, struct open_spans *open,
                        struct ep_position limit) {
  while (open->count && !ep_is_before(limit, innermost(*open)->range.end)) {
    struct ep_position end = innermost(*open)->range.end;
    while (open->count && !ep_is_before(end, innermost(*open)->range.end))
      --open->count;
    if (ep_is_before(end, limit))
      begin_segment(segments, innermost(*open), end, false);
  }
}

text_segments flatten(struct span *spans, size_t count) {
  count = sort_spans(spans, count);
  text_segments segments = {0};
  struct open_spans open = {allocate(count * sizeof *open.items), 0};
  for (size_t i = 0; i < count; ++i) {
    const struct span *it = &spans[i];
    struct ep_position start = it->range.start;
    bool is_entry = it->kind != EP_GAP;
    close_spans(&segments, &open, start);
    if (ep_is_before(start, it->range.end)) {
      open.items[open.count++] = it;
      if (i + 1 == count || ep_is_before(start, it[1].range.start))
        begin_segment(&segments, it, start, is_entry);
      continue;
    }
    // An empty span has no count of its own, but it marks its line.
    bool is_skipped = it->kind == EP_SKIPPED || !open.count;
    if (is_skipped)
      begin_segment(&segments, NULL, start, is_entry);
    begin_segment(&segments, innermost(open), start, is_entry && !is_skipped);
  }
  close_spans(&segments, &open, (struct ep_position){UINT32_MAX, END_OF_LINE});
  free(open.items);
  return segments;
}

void cut_holes(text_segments *segments, ranges holes) {
  text_segments result = {0};
  struct text_segment last = {0};
  size_t next = 0;
  for (size_t i = 0; i < holes.count; ++i) {
    struct range hole = holes.items[i];
    // An entry at the very start stays: it is the code that makes a lambda.
    while (next < segments->count &&
           !ep_is_before(hole.start, segments->items[next].start))
      EP_APPEND(result, last = segments->items[next++]);
    EP_APPEND(result, (struct text_segment){.start = hole.start});
    while (next < segments->count &&
           ep_is_before(segments->items[next].start, hole.end))
      last = segments->items[next++];
    last.start = hole.end;
    last.is_entry = false;
    if (next == segments->count ||
        ep_is_before(hole.end, segments->items[next].start))
      EP_APPEND(result, last);
  }
  while (next < segments->count)
    EP_APPEND(result, segments->items[next++]);
  free(segments->items);
  *segments = result;
}

void visit_lines(text_segments segments,
                 void (*visit)(void *context, struct line line),
                 void *context) {
  // The segment that runs into a line from above.
  struct text_segment above = {0};
  for (size_t next = 0; next < segments.count;) {
    const struct text_segment *first = &segments.items[next];
    struct line line = {above.start.line + 1, above.tests, above.count};
    for (; above.is_code && line.number < first->start.line; ++line.number)
      visit(context, line);

    line.number = first->start.line;
    bool is_skipped = first->is_entry && !first->is_code;
    bool is_code = above.is_code && !is_skipped;
    while (next < segments.count &&
           segments.items[next].start.line == line.number) {
      above = segments.items[next++];
      is_code |= above.is_entry && above.is_code;
      if (above.is_entry && !above.is_gap) {
        line.count = MAX(line.count, above.count);
        add_tests(&line.tests, above.tests);
      }
    }
    if (is_code)
      visit(context, line);
  }
}

/// One function goes from one segment to the next.
struct change {
  const struct text_segment *from, *to;
};

static int by_position(const void *left, const void *right) {
  const struct change *a = left, *b = right;
  int order = ep_compare_positions(a->to->start, b->to->start);
  return order ? order : EP_COMPARE(a->to, b->to);
}

text_segments overlay(text_segments all) {
  // A function's last segment is not code, so it can precede another's first.
  static const struct text_segment nothing;
  struct change *changes = allocate(all.count * sizeof *changes);
  for (size_t i = 0; i < all.count; ++i)
    changes[i] =
        (struct change){i ? &all.items[i - 1] : &nothing, &all.items[i]};
  ep_sort(changes, all.count, sizeof *changes, by_position);

  text_segments result = {0};
  unsigned __int128 sum = 0;
  size_t with_code = 0, in_gaps = 0;
  for (size_t next = 0; next < all.count;) {
    struct ep_position start = changes[next].to->start;
    bool enters_code = false, enters_skipped = false;
    for (; next < all.count && !ep_is_before(start, changes[next].to->start);
         ++next) {
      const struct text_segment *from = changes[next].from,
                                *to = changes[next].to;
      sum = sum - from->count + to->count;
      with_code = with_code - from->is_code + to->is_code;
      in_gaps = in_gaps - from->is_gap + to->is_gap;
      enters_code |= to->is_entry && to->is_code;
      enters_skipped |= to->is_entry && !to->is_code;
    }
    // An empty line is skipped, and the code around it goes on at once.
    if (enters_skipped && !enters_code && with_code &&
        !ep_is_before(changes[next - 1].from->start, start))
      append(&result, (struct text_segment){start, .is_entry = true});
    append(&result, (struct text_segment){
                        start, (uint64_t)MIN(sum, UNCOUNTED), with_code,
                        with_code ? enters_code : enters_skipped,
                        with_code && in_gaps == with_code, 0});
  }
  free(changes);
  free(all.items);
  return result;
}

/// `code` is null if the line is not code. `above` runs into the line.
static void begin_line(text_segments *result, uint32_t number,
                       const struct line *code, struct text_segment above) {
  if (number == 1 ||
      (code ? above.is_code && above.count == code->count : !above.is_code))
    return;
  EP_APPEND(*result, (struct text_segment){{number - 1, EP_LINE_COLUMN},
                                           code ? code->count : 0,
                                           code,
                                           .is_gap = code});
  above.start = (struct ep_position){number, 1};
  above.is_entry = false;
  EP_APPEND(*result, above);
}

text_segments segments_with_lines(const struct source *source) {
  text_segments result = {0};
  const struct text_segment *next = source->segments.items,
                            *end = EP_END(source->segments);
  const struct line *line = source->lines.items,
                    *lines_end = EP_END(source->lines);
  struct text_segment above = {0};
  for (uint32_t number = 0; next != end || line != lines_end;) {
    number = above.is_code ? number + 1
                           : MIN(next != end ? next->start.line : UINT32_MAX,
                                 line != lines_end ? line->number : UINT32_MAX);
    const struct line *code =
        line != lines_end && line->number == number ? line++ : NULL;
    begin_line(&result, number, code, above);
    for (; next != end && next->start.line == number; ++next) {
      above = *next;
      above.is_entry &=
          code ? above.is_code && above.count <= code->count : !above.is_code;
      if (result.count &&
          !ep_compare_positions(result.items[result.count - 1].start,
                                above.start) &&
          !result.items[result.count - 1].is_entry)
        --result.count;
      EP_APPEND(result, above);
    }
  }
  return result;
}
