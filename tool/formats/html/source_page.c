// Writes a source: its totals, its modules, its functions and its lines.

#include "assets.h"
#include "site.h"

#include "support/files.h"

static void put_modules(const struct source_page *page, const char *way_up) {
  enum { MOST_IN_VIEW = 6 };
  FILE *to = page->to;
  size_t count = page->source->modules.count;
  if (count > MOST_IN_VIEW)
    fprintf(to, "<details class=\"modules\"><summary>In %zu modules</summary>",
            count);
  else if (count)
    fputs("<p class=\"modules\">In ", to);
  for (size_t i = 0; i < count; ++i) {
    uint32_t module = page->source->modules.items[i];
    fprintf(to, "%s<a href=\"%s%s#module=%u\">", i ? ", " : "", way_up,
            page->site->is_one_page ? "" : "index.html", module);
    put_text(to, shortened(page->site->model->modules.items[module].path));
    fputs("</a>", to);
  }
  fputs(count > MOST_IN_VIEW ? "</details>" : count ? "</p>" : "", to);
}

/// assets/functions.js sorts them.
static void put_functions(const struct source_page *page,
                          const char *const *names) {
  const struct source *source = page->source;
  size_t *missed_before = ep_allocate(source->lines.count + 1, sizeof(size_t));
  for (size_t i = 0; i < source->lines.count; ++i)
    missed_before[i + 1] = missed_before[i] + !source->lines.items[i].count;
  for (size_t i = 0; i < source->functions.count; ++i) {
    const struct function *it = &source->functions.items[i];
    fprintf(page->to, "<tr><td><a href=\"#%sL%u\">%u</a><td>", page->id_prefix,
            it->start.line, it->start.line);
    if (it->count)
      put_count(page->to, it->count);
    else
      fputs("<em>never</em>", page->to);
    fprintf(page->to, "<td>%zu<td>",
            missed_before[first_line_from(source, it->last_line + 1)] -
                missed_before[first_line_from(source, it->start.line)]);
    put_text(page->to, names[i]);
    size_t called = 0;
    for (size_t j = 0; j < it->names.count; ++j)
      called += it->names.items[j].count != 0;
    if (it->names.count > 1)
      fprintf(page->to, "<small> %zu of %zu instantiations ran</small>", called,
              it->names.count);
    putc('\n', page->to);
  }
  free(missed_before);
}

void put_source(const struct source_page *page, const char *const *names,
                const char *way_up, const char *notice) {
  FILE *to = page->to;
  struct template template = {to, source_html};
  go_to_slot(&template, "id");
  fprintf(to, "%ssource", page->id_prefix);
  go_to_slot(&template, "index");
  put_page_address(to, page->site, way_up, "index");
  go_to_slot(&template, "path");
  put_text(to, page->source->path + page->site->root_length);
  go_to_slot(&template, "modules");
  put_modules(page, way_up);
  go_to_slot(&template, "totals");
  put_totals(to, page->site->model, &page->source->totals, page->source->patch);
  go_to_slot(&template, "functions");
  put_functions(page, names);
  go_to_slot(&template, "tools");
  fputs(tools_html, to);
  go_to_slot(&template, "notice");
  put_notice(to, notice);
  go_to_slot(&template, "lines");
  put_lines(page, NULL);
  finish_template(&template);
}
