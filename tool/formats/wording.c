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

const char *describe_changed(const struct model *model) {
  size_t count = model->changed_sources;
  return g_strdup_printf(
      "%zu source%s changed since the build, and %s no counts from it.", count,
      count == 1 ? " has" : "s have", count == 1 ? "has" : "have");
}

const char *describe_function(const struct unbuilt_function *function) {
  return g_strdup_printf("%s at %s:%u", function->name, function->file->name,
                         function->line);
}

const char *describe_cause(const struct unbuilt_function *function) {
  return function->cause == LEFT_OUT_BY_IF ? "left out by #if" : "not built";
}

const char *describe_unbuilt(const struct patch *patch) {
  bool any_counts = false;
  for (size_t i = 0; i < patch->unbuilt.count; ++i)
    any_counts |= patch->unbuilt.items[i].cause != LEFT_OUT_BY_IF;
  return any_counts ? "Changed functions that were not built count as not "
                      "covered. Build "
                      "and test them, or leave their files out with --ignore:"
                    : "Changed functions that #if has left out do not count:";
}

const char *describe_gain(const struct model *model, enum measure measure) {
  if (!model->totals.of[measure].found ||
      !model->baseline.totals.of[measure].found)
    return "-";
  double points = points_gained(model, measure);
  return points ? g_strdup_printf("%c%.2f", points < 0 ? '-' : '+',
                                  MAX(ABS(points), 0.01))
                : "0.00";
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
    [LINES_GATE] = {"fail-under-lines", "lines"},
    [FUNCTIONS_GATE] = {"fail-under-functions", "functions"},
    [BRANCHES_GATE] = {"fail-under-branches", "branches"},
    [CONDITIONS_GATE] = {"fail-under-mcdc", "MC/DC conditions"},
    [PATCH_GATE] = {"fail-under-diff", "changed lines"},
    [PATCH_BRANCHES_GATE] = {"fail-under-diff-branches", "changed branches"},
    [FILE_GATE] = {"fail-under-file-lines", "lines"},
    [DROP_GATE] = {"fail-on-drop", NULL},
};

const char *option_of(enum gate gate) { return gates[gate].option; }

const char *describe_shortfall(const struct shortfall *shortfall) {
  struct threshold threshold = shortfall->threshold;
  struct ratio ratio = shortfall->ratio;
  if (shortfall->kind == NOTHING_MEASURED)
    return "no MC/DC condition has been measured for --fail-under-mcdc; "
           "build with --mcdc, or EVERPROF_MCDC";
  if (shortfall->kind == NO_SOURCE_THERE)
    return g_strdup_printf(
        "the report has no source there for --%s; correct the path",
        option_of(threshold.gate));
  if (threshold.gate == DROP_GATE)
    return g_strdup_printf(
        "%s of the %s are covered, which is more than the %g points of "
        "--fail-on-drop under the baseline; cover %" PRIu64 " more",
        percentage(ratio), gates[shortfall->measure].things, threshold.limit,
        shortfall->missing);
  double points =
      threshold.limit - 100 * (double)ratio.hit / (double)ratio.found;
  return g_strdup_printf(
      "%" PRIu64 " of %" PRIu64 " %s are covered, and %s is under "
      "the %g%% of --%s by %.2f points; cover %" PRIu64 " more",
      ratio.hit, ratio.found, gates[threshold.gate].things, percentage(ratio),
      threshold.limit, option_of(threshold.gate), MAX(points, 0.01),
      shortfall->missing);
}
