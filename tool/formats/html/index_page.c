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

/// `link` is null if the source has no page.
static void put_changed_source(FILE *to, const struct changed_source *source,
                               const char *link) {
  fputs("<tr><td>", to);
  if (link)
    fprintf(to, "<a href=\"%s\">", link);
  put_text(to, source->file->name);
  fprintf(to, "%s<td>%s <small>%" PRIu64 "/%" PRIu64 "</small><td>",
          link ? "</a>" : "", percentage(source->lines), source->lines.hit,
          source->lines.found);
  for (size_t i = 0; i < source->missed.count; ++i) {
    struct line_range *lines = &source->missed.items[i];
    g_autofree char *text = describe_ranges((line_ranges){lines, .count = 1});
    fputs(i ? ", " : "", to);
    // On one page, the link is to "#F1-source", and a line is "#F1-L2".
    if (link)
      fprintf(to, "<a href=\"%.*s%sL%u\">%s</a>",
              (int)(strlen(link) - (*link == '#' ? strlen("source") : 0)), link,
              *link == '#' ? "" : "#", lines->first, text);
    else
      fputs(text, to);
  }
  putc('\n', to);
}

static void put_unbuilt(FILE *to, unbuilt_functions all) {
  fputs("<ul>\n", to);
  for (size_t i = 0; i < all.count; ++i) {
    fputs("<li>", to);
    put_text(to, describe_function(&all.items[i]));
    fprintf(to, ", %s\n", describe_cause(&all.items[i]));
  }
  fputs("</ul>\n", to);
}

static void put_patch(FILE *to, const struct site *site) {
  const struct model *model = site->model;
  fputs("<h2>Patch <small>since ", to);
  put_text(to, model->patch.ref);
  fputs("</small></h2>\n", to);
  if (model->patch.sources.count) {
    fputs("<table id=\"patch\" class=\"listing\">\n"
          "<tr><th>Name<th>Changed lines<th>Not run\n",
          to);
    for (size_t i = 0; i < model->patch.sources.count; ++i) {
      const struct changed_source *it = &model->patch.sources.items[i];
      put_changed_source(
          to, it,
          it->source ? site->links.items[it->source - model->sources.items]
                     : NULL);
    }
    fputs("</table>\n", to);
  } else {
    fputs("<p>No line of code has changed.</p>\n", to);
  }
  if (model->patch.unbuilt.count) {
    fprintf(to, "<p class=\"notice\">%s</p>\n",
            describe_unbuilt(&model->patch));
    put_unbuilt(to, model->patch.unbuilt);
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
    fprintf(to, "<p class=\"notice\">%s</p>\n", describe_derived(model));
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
  go_to_slot(&template, "patch");
  put_notices(to, site->model);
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
