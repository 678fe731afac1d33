// Writes the index: the totals, and the data that assets/index.js describes.

#include "assets.h"
#include "site.h"

#include "support/files.h"
#include "support/json.h"
#include "support/terminal.h"

#include <inttypes.h>

static json_t *make_entry(const struct model *model, const char *name,
                          const struct totals *totals, const char *link) {
  json_t *ratios = json_array();
  for (enum measure it = 0; it <= REGIONS; ++it)
    if (is_shown(model, it))
      json_array_append_new(ratios,
                            json_pack("[oo]", count_value(totals->of[it].hit),
                                      count_value(totals->of[it].found)));
  return json_pack("{so so ss*}", "name", text_value(name), "ratios", ratios,
                   "link", link);
}

static json_t *make_data(const struct site *site) {
  const struct model *model = site->model;
  json_t *measures = json_array(), *modules = json_array();
  json_t *all_sources = json_array();
  for (enum measure it = 0; it <= REGIONS; ++it)
    if (is_shown(model, it))
      json_array_append_new(measures, json_string(measure_names[it]));
  for (size_t i = 0; i < model->modules.count; ++i) {
    const struct covered_module *it = &model->modules.items[i];
    json_array_append_new(
        modules, make_entry(model, shortened(it->path), &it->totals, NULL));
  }
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    json_t *entry = make_entry(model, it->path + site->root_length, &it->totals,
                               site->links.items[i]),
           *owners = json_array();
    for (size_t j = 0; j < it->modules.count; ++j)
      json_array_append_new(owners, count_value(it->modules.items[j]));
    json_object_set_new(entry, "modules", owners);
    json_array_append_new(all_sources, entry);
  }
  g_autofree char *root =
      g_strndup(model->sources.items->path, site->root_length);
  return json_pack("{so so so so}", "root", text_value(root), "measures",
                   measures, "modules", modules, "sources", all_sources);
}

void put_function_data(FILE *to, const struct site *site) {
  const char *const *name = site->names.items;
  fputs("receiveFunctions([\n", to);
  for (size_t i = 0; i < site->model->sources.count; ++i) {
    const struct source *source = &site->model->sources.items[i];
    json_t *all = json_array();
    for (size_t j = 0; j < source->functions.count; ++j)
      json_array_append_new(
          all, json_pack("[oii]", text_value(*name++),
                         (int)source->functions.items[j].start.line,
                         source->functions.items[j].count != 0));
    put_script_data(to, all);
    fputs(",\n", to);
  }
  fputs("]);\n", to);
}

/// For a viewer that runs no scripts.
static void put_links(FILE *to, const struct site *site) {
  for (size_t i = 0; i < site->model->sources.count; ++i) {
    const struct source *it = &site->model->sources.items[i];
    fprintf(to, "<li><a href=\"%s\">", site->links.items[i]);
    put_text(to, it->path + site->root_length);
    fprintf(to, "</a> %s\n", percentage(it->totals.of[LINES]));
  }
}

void put_unbuilt(FILE *to, unbuilt_functions all) {
  fputs("<ul>\n", to);
  for (size_t i = 0; i < all.count; ++i) {
    fputs("<li>", to);
    put_text(to, describe_function(&all.items[i]));
    fprintf(to, ", %s\n", describe_cause(&all.items[i]));
  }
  fputs("</ul>\n", to);
}

static void put_views(FILE *to, const struct site *site) {
  const struct model *model = site->model;
  for (enum view it = 0; it < VIEWS; ++it) {
    if (!has_view(model, it))
      continue;
    uint64_t lines = it == PATCH_VIEW
                         ? model->patch.lines.found - model->patch.lines.hit
                         : model->baseline.lost_lines;
    fputs("<a class=\"view\" href=\"", to);
    put_page_address(to, site, "", view_names[it]);
    fprintf(to,
            it == PATCH_VIEW ? "\"><b>The patch</b> %" PRIu64
                               " changed line%s not run</a>\n"
                             : "\"><b>Lost coverage</b> %" PRIu64
                               " line%s since the baseline</a>\n",
            lines, plural(lines));
  }
}

static void put_notices(FILE *to, const struct model *model) {
  if (model->changed_sources) {
    fprintf(to, "<p class=\"notice\">%s", describe_changed(model));
    for (size_t i = 0; i < model->sources.count; ++i)
      if (model->sources.items[i].file->has_changed) {
        fputs("<br>", to);
        put_text(to, model->sources.items[i].file->name);
      }
    fputs("</p>\n", to);
  }
  if (model->derived_functions)
    put_notice(to, describe_derived(model));
  if (model->patch.unbuilt.count)
    put_notice(
        to,
        "The patch has functions that were not built; its page lists them.");
  if (model->unbuilt.count) {
    fprintf(to, "<details><summary>Functions in no module: %zu</summary>\n",
            model->unbuilt.count);
    put_unbuilt(to, model->unbuilt);
    fputs("</details>\n", to);
  }
}

void put_index(FILE *to, const struct site *site) {
  struct template template = {to, index_html};
  go_to_slot(&template, "totals");
  put_totals(to, site->model, &site->model->totals, site->model->patch.lines);
  go_to_slot(&template, "views");
  put_views(to, site);
  go_to_slot(&template, "notices");
  put_notices(to, site->model);
  put_stops(to, site);
  go_to_slot(&template, "root");
  put_text(to, shortened(g_strdup_printf("%.*s", (int)site->root_length,
                                         site->model->sources.items[0].path)));
  go_to_slot(&template, "links");
  put_links(to, site);
  go_to_slot(&template, "data");
  put_script_data(to, make_data(site));
  finish_template(&template);
}
