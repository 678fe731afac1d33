#include "gates.h"

#include "support/files.h"

static void check(shortfalls *found, struct shortfall it, double least) {
  // The margin is for a threshold such as 33.3, which no double is exactly.
  double lack =
      (least * (double)it.ratio.found - 1e-6) / 100 - (double)it.ratio.hit;
  if (lack <= 0)
    return;
  it.missing = (uint64_t)lack + ((double)(uint64_t)lack < lack);
  EP_APPEND(*found, it);
}

static double percent(struct ratio ratio) {
  return 100 * (double)ratio.hit / (double)ratio.found;
}

double points_gained(const struct model *model, enum measure measure) {
  struct ratio now = model->totals.of[measure],
               then = model->baseline.totals.of[measure];
  return now.found && then.found ? percent(now) - percent(then) : 0;
}

static void check_drops(shortfalls *found, const struct model *model,
                        struct threshold threshold) {
  for (enum measure it = 0; it <= CONDITIONS; ++it)
    if (points_gained(model, it) < 0)
      check(found,
            (struct shortfall){threshold, .ratio = model->totals.of[it],
                               .measure = it},
            percent(model->baseline.totals.of[it]) - threshold.limit);
}

/// The root itself has the empty name.
static bool is_in(const struct source_path *file, const char *place) {
  return !place || lies_in(file->name, place) || lies_in(file->path, place) ||
         (!*place && *file->name != '/');
}

/// Returns whether there has been anything to cover.
static bool check_place(shortfalls *found, const struct model *model,
                        struct threshold threshold) {
  struct shortfall all = {threshold, .name = threshold.place};
  bool has_source = false;
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    if (!is_in(it->file, threshold.place))
      continue;
    has_source = true;
    if (threshold.gate == FILE_GATE)
      check(found,
            (struct shortfall){threshold, .name = it->file->name,
                               .ratio = it->totals.of[LINES]},
            threshold.limit);
    else if (!needs_patch(threshold.gate))
      add_ratio(&all.ratio, it->totals.of[threshold.gate]);
  }
  for (size_t i = 0;
       needs_patch(threshold.gate) && i < model->patch.sources.count; ++i) {
    const struct changed_source *it = &model->patch.sources.items[i];
    has_source |= is_in(it->file, threshold.place);
    if (is_in(it->file, threshold.place))
      add_ratio(&all.ratio,
                threshold.gate == PATCH_GATE ? it->lines : it->branches);
  }
  if (threshold.place && !has_source)
    all.kind = NO_SOURCE_THERE;
  else if (threshold.gate == CONDITIONS_GATE && threshold.limit > 0 &&
           !all.ratio.found)
    all.kind = NOTHING_MEASURED;
  if (all.kind == TOO_LOW)
    check(found, all, threshold.limit);
  else
    EP_APPEND(*found, all);
  return all.ratio.found || all.kind != TOO_LOW || threshold.gate >= PATCH_GATE;
}

shortfalls check_gates(const struct model *model, thresholds all,
                       thresholds *idle) {
  shortfalls found = {0};
  for (enum gate gate = 0; gate < GATES; ++gate)
    EP_FOR_EACH (it, all)
      if (it->gate == gate && gate == DROP_GATE)
        check_drops(&found, model, *it);
      else if (it->gate == gate && !check_place(&found, model, *it) &&
               it->limit > 0)
        EP_APPEND(*idle, *it);
  return found;
}
