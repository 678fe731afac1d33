#include "gates.h"

bool has_threshold(const struct thresholds *thresholds) {
  bool has = false;
  for (enum gate it = 0; it < GATES; ++it)
    has |= thresholds->least[it] >= 0;
  return has;
}

static void check(shortfalls *found, const struct thresholds *thresholds,
                  enum gate gate, struct ratio ratio,
                  const struct source *source) {
  double least = thresholds->least[gate];
  // The margin is for a threshold such as 33.3, which no double is exactly.
  double lack = (least * (double)ratio.found - 1e-6) / 100 - (double)ratio.hit;
  if (lack <= 0)
    return;
  uint64_t more = (uint64_t)lack + ((double)(uint64_t)lack < lack);
  EP_APPEND(*found, (struct shortfall){gate, source, ratio, least, more});
}

shortfalls check_gates(const struct model *model,
                       const struct thresholds *thresholds) {
  shortfalls found = {0};
  const struct ratio *totals = model->totals.of;
  check(&found, thresholds, LINES_GATE, totals[LINES], NULL);
  check(&found, thresholds, FUNCTIONS_GATE, totals[FUNCTIONS], NULL);
  check(&found, thresholds, BRANCHES_GATE, totals[BRANCHES], NULL);
  check(&found, thresholds, CONDITIONS_GATE, totals[CONDITIONS], NULL);
  if (thresholds->least[CONDITIONS_GATE] > 0 && !totals[CONDITIONS].found)
    EP_APPEND(found, (struct shortfall){.gate = CONDITIONS_GATE});
  check(&found, thresholds, PATCH_GATE, model->patch.lines, NULL);
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    check(&found, thresholds, FILE_GATE, it->totals.of[LINES], it);
  }
  return found;
}
