#include "branch_lines.h"

#include "model/conditions.h"

static bool is_reached(const struct outcomes *outcomes) {
  return ratio_of(outcomes).hit;
}

/// Returns the line that each branch belongs to by the text. A label has no
/// code, or that of the statement after it, which may not have run.
static uint32_t *find_own_lines(const struct source *source) {
  uint32_t *lines = ep_allocate(source->branches.count, sizeof *lines);
  for (size_t i = 0; i < source->branches.count; ++i)
    lines[i] = source->branches.items[i].range.start.line;
  if (source->branches.count && !source->file->has_changed)
    move_cases_to_switches(source, lines);
  return lines;
}

/// `fits` says for each line whether it can take such a branch.
static uint32_t *find_nearest(const bool *fits, size_t count, bool looks_up) {
  uint32_t *nearest = ep_nones(count);
  for (int round = 0; round < 2; ++round, looks_up = !looks_up) {
    uint32_t last = EP_NONE;
    for (size_t step = 0; step < count; ++step) {
      size_t i = looks_up ? step : count - 1 - step;
      last = fits[i] ? (uint32_t)i : last;
      nearest[i] = nearest[i] == EP_NONE ? last : nearest[i];
    }
  }
  return nearest;
}

static int by_line(const void *left, const void *right) {
  const struct placed_branch *a = left, *b = right;
  return a->line != b->line ? EP_COMPARE(a->line, b->line)
                            : EP_COMPARE(a->outcomes, b->outcomes);
}

/// Those that have been reached go first, since they make room for the others.
static void move_misfits(const struct source *source, placed_branches *all) {
  size_t count = source->lines.count, kept = 0;
  bool *fits = allocate(count);
  for (size_t i = 0; i < count; ++i)
    fits[i] = source->lines.items[i].count;
  uint32_t *nearest = find_nearest(fits, count, true);
  for (size_t i = 0; i < count; ++i)
    fits[i] = !fits[i];
  EP_FOR_EACH (it, *all)
    if (is_reached(it->outcomes) && (it->line = nearest[it->line]) != EP_NONE)
      fits[it->line] = true;
  free(nearest);

  nearest = find_nearest(fits, count, false);
  for (size_t i = 0; i < all->count; ++i) {
    struct placed_branch it = all->items[i];
    it.line = is_reached(it.outcomes) ? it.line : nearest[it.line];
    if (it.line != EP_NONE)
      all->items[kept++] = it;
  }
  all->count = kept;
  free(nearest);
  free(fits);
}

uint32_t line_up_to(const struct source *source, uint32_t number) {
  return (uint32_t)MAX(first_line_from(source, number + 1), 1) - 1;
}

placed_branches place_branches(const struct source *source) {
  placed_branches all = {0};
  if (!source->branches.count || !source->lines.count)
    return all;
  uint32_t *lines = find_own_lines(source);
  for (size_t i = 0; i < source->branches.count; ++i) {
    const struct outcomes *outcomes = &source->branches.items[i].outcomes;
    if (has_outcome(outcomes))
      EP_APPEND(all,
                (struct placed_branch){line_up_to(source, lines[i]), outcomes});
  }
  free(lines);
  move_misfits(source, &all);
  SORT_IF_NEEDED(all, by_line);
  return all;
}

struct ratio *branches_by_line(const struct source *source) {
  struct ratio *ratios = ep_allocate(source->lines.count, sizeof *ratios);
  placed_branches all = place_branches(source);
  for (size_t i = 0; i < all.count; ++i)
    add_ratio(&ratios[all.items[i].line], ratio_of(all.items[i].outcomes));
  free(all.items);
  return ratios;
}
