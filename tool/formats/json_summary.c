// The totals of the report, of each module and of each source, for scripts and
// badges.

#include "formats.h"

#include "support/json.h"
#include "support/scratch.h"

/// The percentage is the one that people are shown.
static void put_ratio(const char *key, struct ratio ratio) {
  g_autofree char *text = ratio.found ? (char *)percentage(ratio) : NULL;
  open_json(key, '{');
  put_json_count("covered", ratio.hit);
  put_json_count("total", ratio.found);
  put_json("percent",
           text ? json_real(g_ascii_strtod(text, NULL)) : json_null());
  close_json('}');
}

static void put_totals(const struct totals *totals) {
  static const char *const keys[] = {[LINES] = "lines",
                                     [FUNCTIONS] = "functions",
                                     [BRANCHES] = "branches",
                                     [CONDITIONS] = "mcdc"};
  for (size_t i = 0; i < G_N_ELEMENTS(keys); ++i)
    put_ratio(keys[i], totals->of[i]);
}

static void put_entry(const char *path, const struct totals *totals) {
  open_json(NULL, '{');
  put_json_text("path", path);
  put_totals(totals);
  close_json('}');
}

void write_json_summary(const struct model *model, const char *path,
                        shortfalls shortfalls) {
  struct output_file file = create_output(path);
  write_compact_json_to(file.stream);
  open_json(NULL, '{');
  open_json("totals", '{');
  put_totals(&model->totals);
  close_json('}');
  if (model->patch.ref) {
    open_json("patch", '{');
    put_ratio("lines", model->patch.lines);
    put_ratio("branches", model->patch.branches);
    close_json('}');
  }
  put_json_bool("passed", !shortfalls.count && !is_incomplete);
  open_json("modules", '[');
  for (size_t i = 0; i < model->modules.count; ++i)
    put_entry(model->modules.items[i].name, &model->modules.items[i].totals);
  close_json(']');
  open_json("files", '[');
  for (size_t i = 0; i < model->sources.count; ++i)
    put_entry(model->sources.items[i].file->name,
              &model->sources.items[i].totals);
  close_json(']');
  close_json('}');
  commit_output(&file);
}
