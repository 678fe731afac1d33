// Writes the index: the totals, and the data that assets/index.js describes.

#include "assets.h"
#include "site.h"

#include "support/files.h"
#include "support/json.h"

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
    json_array_append_new(all_sources,
                          make_entry(model, it->path + site->root_length,
                                     &it->totals, site->links.items[i]));
  }
  return json_pack("{so so so}", "measures", measures, "modules", modules,
                   "sources", all_sources);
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

static void put_changed_source(FILE *to, const struct source *source,
                               const char *link) {
  fprintf(to, "<tr><td><a href=\"%s\">", link);
  put_text(to, source->file->name);
  fprintf(to, "</a><td>%s <small>%" PRIu64 "/%" PRIu64 "</small><td>",
          percentage(source->patch), source->patch.hit, source->patch.found);
  // On one page, the link is to "#F1-source", and a line is "#F1-L2".
  int size = (int)strlen(link) - (*link == '#' ? (int)strlen("source") : 0);
  line_ranges missed = missed_lines(source, true);
  for (size_t i = 0; i < missed.count; ++i) {
    char *text = describe_ranges((line_ranges){&missed.items[i], .count = 1});
    fprintf(to, "%s<a href=\"%.*s%sL%u\">%s</a>", i ? ", " : "", size, link,
            *link == '#' ? "" : "#", missed.items[i].first, text);
    g_free(text);
  }
  putc('\n', to);
  free(missed.items);
}

static void put_patch(FILE *to, const struct site *site) {
  const struct model *model = site->model;
  fputs("<h2>Patch <small>since ", to);
  put_text(to, model->patch.ref);
  fputs("</small></h2>\n", to);
  if (model->patch.lines.found) {
    fputs("<table id=\"patch\" class=\"listing\">\n"
          "<tr><th>Name<th>Changed lines<th>Not run\n",
          to);
    for (size_t i = 0; i < model->sources.count; ++i)
      if (model->sources.items[i].patch.found)
        put_changed_source(to, &model->sources.items[i], site->links.items[i]);
    fputs("</table>\n", to);
  } else {
    fputs("<p>No line of code has changed.</p>\n", to);
  }
  if (model->patch.unbuilt.count) {
    fprintf(to, "<p class=\"notice\">%s ", describe_unbuilt(&model->patch));
    put_text(to, model->patch.unbuilt.items[0]);
    fputs(".</p>\n", to);
  }
}

void put_index(FILE *to, const struct site *site) {
  struct template template = {to, index_html};
  go_to_slot(&template, "totals");
  put_totals(to, site->model, &site->model->totals, site->model->patch.lines);
  go_to_slot(&template, "patch");
  if (site->model->derived_functions)
    fprintf(to, "<p class=\"notice\">%s</p>\n", describe_derived(site->model));
  if (site->model->patch.ref)
    put_patch(to, site);
  go_to_slot(&template, "root");
  put_text(to, shortened(g_strdup_printf("%.*s", (int)site->root_length,
                                         site->model->sources.items[0].path)));
  go_to_slot(&template, "links");
  put_links(to, site);
  go_to_slot(&template, "data");
  put_script_data(to, make_data(site));
  finish_template(&template);
}
