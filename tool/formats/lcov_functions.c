#include "lcov_functions.h"

static bool is_c_to_lcov(const char *path) {
  static const char *const endings[] = {"c",  "h",   "i",   "C",  "H",
                                        "I",  "icc", "cpp", "cc", "cxx",
                                        "hh", "hpp", "hxx", NULL};
  const char *dot = strrchr(path, '.');
  return dot && g_strv_contains(endings, dot + 1);
}

/// `last` is 0 for the end of the source.
static bool has_run_between(const struct source *source, uint32_t first,
                            uint32_t last) {
  size_t end = last ? first_line_from(source, last + 1) : source->lines.count;
  for (size_t i = first_line_from(source, first); i < end; ++i)
    if (source->lines.items[i].count)
      return true;
  return false;
}

/// Whether the line has not run, and is not past all code.
static bool is_idle(const struct source *source, uint32_t line) {
  return first_line_from(source, line) < source->lines.count &&
         !has_run_between(source, line, line);
}

/// A line near the function's first that has not run, and starts no other
/// function.
static uint32_t find_idle_line(const struct source *source, uint32_t start,
                               struct table *taken) {
  enum { REACH = 200 };
  if (is_idle(source, start))
    return start;
  for (uint32_t step = 2; step < 2 * REACH; ++step) {
    uint32_t line = step % 2 ? start - step / 2 : start + step / 2;
    if (line && is_idle(source, line) && add_hash(taken, line))
      return line;
  }
  return 0;
}

struct lcov_function *plan_functions(const struct source *source) {
  const struct function *functions = source->functions.items;
  size_t count = source->functions.count;
  struct lcov_function *plans = ep_allocate(count, sizeof *plans);
  bool can_mark = is_c_to_lcov(source->path);
  struct table starts = {0};
  // This does not go by the counts, so that the files of two runs can be
  // merged.
  for (uint32_t i = 0, outer_end = 0; i < count; ++i) {
    plans[i].line = functions[i].start.line;
    plans[i].has_mark = can_mark && plans[i].line <= outer_end &&
                        plans[i].line != plans[i - 1].line;
    outer_end = MAX(outer_end, functions[i].last_line);
    if (!can_mark)
      add_hash(&starts, plans[i].line);
  }
  // To genhtml, those that start on one line are one.
  for (size_t end = count, first = count, last = 0; end; end = first) {
    uint32_t line = functions[end - 1].start.line;
    bool has_run = false;
    while (first && functions[first - 1].start.line == line)
      has_run |= functions[--first].count != 0;
    bool is_at_odds =
        !plans[first].has_mark &&
        (first_line_from(source, line) == source->lines.count ||
         has_run != has_run_between(source, line, (uint32_t)last));
    // A mark would pass the fault on to the function before.
    bool ends_at_once =
        is_at_odds && (!can_mark || (!has_run && is_idle(source, line)));
    bool has_mark = plans[first].has_mark || (is_at_odds && !ends_at_once);
    last = has_mark ? last : line - 1;
    if (ends_at_once)
      line = has_run ? 0 : find_idle_line(source, line, &starts);
    for (size_t i = first; i < end; ++i)
      plans[i] = (struct lcov_function){line, has_mark, ends_at_once};
  }
  free_table(&starts);
  return plans;
}
