#include "wording.h"

#include <inttypes.h>

const char *const measure_names[MEASURES] = {
    [LINES] = "Lines",       [FUNCTIONS] = "Functions",
    [BRANCHES] = "Branches", [CONDITIONS] = "MC/DC",
    [REGIONS] = "Regions",   [INSTANTIATIONS] = "Instantiations"};

const char *describe_derived(const struct model *model) {
  size_t count = model->derived_functions;
  return g_strdup_printf(
      "%zu function%s derived counts, which can show code as run that has "
      "not; 'everprof doctor' says why.",
      count, count == 1 ? " has" : "s have");
}

const char *describe_unbuilt(const struct patch *patch) {
  return patch->unbuilt.count == 1
             ? "The patch does not count a changed file that is in no module:"
             : g_strdup_printf(
                   "The patch does not count %zu changed files that are in "
                   "no module, such as",
                   patch->unbuilt.count);
}

const char *percentage(struct ratio ratio) {
  enum { ALL = 10000 };
  if (!ratio.found)
    return "-";
  uint64_t share = (ratio.hit * ALL + ratio.found / 2) / ratio.found;
  share =
      CLAMP(share, ratio.hit != 0, ALL - (uint64_t)(ratio.hit < ratio.found));
  return g_strdup_printf("%" PRIu64 ".%02" PRIu64 "%%", share / 100,
                         share % 100);
}

char *describe_ranges(line_ranges ranges) {
  GString *text = g_string_new("");
  for (size_t i = 0; i < ranges.count; ++i) {
    struct line_range it = ranges.items[i];
    g_string_append_printf(text, "%s%u", i ? ", " : "", it.first);
    if (it.last > it.first)
      g_string_append_printf(text, "-%u", it.last);
  }
  return g_string_free(text, false);
}

static const struct {
  const char *option, *things;
} gates[GATES] = {
    [LINES_GATE] = {"lines", "lines"},
    [FUNCTIONS_GATE] = {"functions", "functions"},
    [BRANCHES_GATE] = {"branches", "branches"},
    [CONDITIONS_GATE] = {"mcdc", "MC/DC conditions"},
    [PATCH_GATE] = {"diff", "changed lines"},
    [FILE_GATE] = {"file-lines", "lines"},
};

const char *describe_shortfall(const struct shortfall *shortfall) {
  struct ratio ratio = shortfall->ratio;
  if (!ratio.found)
    return "no MC/DC condition has been measured for --fail-under-mcdc; "
           "compile with -fcoverage-mcdc";
  double points =
      shortfall->least - 100 * (double)ratio.hit / (double)ratio.found;
  return g_strdup_printf(
      "%" PRIu64 " of %" PRIu64 " %s are covered, and %s is under "
      "the %g%% of --fail-under-%s by %.2f points; cover %" PRIu64 " more",
      ratio.hit, ratio.found, gates[shortfall->gate].things, percentage(ratio),
      shortfall->least, gates[shortfall->gate].option, MAX(points, 0.01),
      shortfall->missing);
}
