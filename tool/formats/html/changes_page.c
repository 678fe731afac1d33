// Writes a view of some lines of many sources, with a little context: those of
// the patch, or those that have lost coverage since the baseline.

#include "assets.h"
#include "site.h"

#include "support/terminal.h"

#include <inttypes.h>

const char *const view_names[VIEWS] = {
    [PATCH_VIEW] = "patch", [LOST_VIEW] = "lost"};

bool has_view(const struct model *model, enum view view) {
  return view == PATCH_VIEW ? model->patch.ref : model->baseline.name;
}

static line_ranges with_context(line_ranges lines) {
  enum { CONTEXT = 3 };
  line_ranges all = {0};
  for (size_t i = 0; i < lines.count; ++i)
    EP_APPEND(all, (struct line_range){MAX(lines.items[i].first, CONTEXT + 1) -
                                           CONTEXT,
                                       lines.items[i].last + CONTEXT});
  tidy_line_ranges(&all);
  return all;
}

/// `missed` goes on across lines that are not code, which this leaves out.
static line_ranges only_code(const struct source *source, line_ranges missed) {
  line_ranges code = {0};
  for (size_t i = 0; i < source->lines.count; ++i) {
    uint32_t line = source->lines.items[i].number;
    if (has_line(missed, line))
      add_line_range(&code, (struct line_range){line, line});
  }
  return code;
}

struct writer {
  FILE *to;
  struct site *site;
  enum view view;
};

/// It frees the excerpt.
static void put_part(const struct writer *self, const struct source *source,
                     size_t number, const char *remark,
                     struct excerpt excerpt) {
  g_autofree char *prefix =
      g_strdup_printf("%s%zu-", view_names[self->view], number);
  struct source_page page = {self->to, self->site, source, .id_prefix = prefix};
  fprintf(self->to, "<h2 id=\"%ssource\">", prefix);
  if (source->lines.count) {
    fputs("<a href=\"", self->to);
    put_address(self->to, self->site, source, 0);
    fputs("\">", self->to);
  }
  put_text(self->to, source->file->name);
  fprintf(self->to, "%s <small>%s</small></h2>\n",
          source->lines.count ? "</a>" : "", remark);
  open_source(&page);
  put_lines(&page, &excerpt);
  close_source(&page);
  free(excerpt.shown.items);
  free(excerpt.of_interest.items);
}

/// `next` is the first of the patch's unbuilt functions that may be in the
/// source.
static void put_changed_source(const struct writer *self, size_t index,
                               size_t *next) {
  const struct patch *patch = &self->site->model->patch;
  const struct changed_source *it = &patch->sources.items[index];
  struct source unbuilt = {it->file->path, it->file, .changed = it->changed};
  const struct source *source = it->source ? it->source : &unbuilt;
  line_ranges missed = only_code(source, it->missed);
  for (; *next < patch->unbuilt.count &&
         strcmp(patch->unbuilt.items[*next].file->path, it->file->path) <= 0;
       ++*next) {
    const struct unbuilt_function *function = &patch->unbuilt.items[*next];
    for (size_t i = 0;
         function->file == it->file && function->cause != LEFT_OUT_BY_IF &&
         i < function->code.count;
         ++i)
      for (uint32_t line = function->code.items[i].first;
           line <= function->code.items[i].last; ++line)
        if (has_line(it->changed, line))
          EP_APPEND(missed, (struct line_range){line, line});
  }
  tidy_line_ranges(&missed);
  g_autofree char *remark = g_strdup_printf(
      "%s%" PRIu64 " of %" PRIu64 " changed lines have run",
      it->source ? "" : "not built; ", it->lines.hit, it->lines.found);
  put_part(self, source, index, remark,
           (struct excerpt){with_context(it->changed), missed});
}

static void put_patch(const struct writer *self) {
  const struct patch *patch = &self->site->model->patch;
  size_t next = 0;
  if (!patch->sources.count)
    fputs("<p>No line of code has changed.</p>\n", self->to);
  for (size_t i = 0; i < patch->sources.count; ++i)
    put_changed_source(self, i, &next);
  if (patch->unbuilt.count) {
    put_notice(self->to, describe_unbuilt(patch));
    put_unbuilt(self->to, patch->unbuilt);
  }
}

static void put_names(FILE *to, const char *heading, strings names) {
  if (!names.count)
    return;
  put_notice(to, heading);
  fputs("<ul>\n", to);
  for (size_t i = 0; i < names.count; ++i) {
    fputs("<li>", to);
    put_text(to, names.items[i]);
  }
  fputs("</ul>\n", to);
}

static void put_losses(const struct writer *self) {
  const struct baseline *baseline = &self->site->model->baseline;
  if (!baseline->lost_lines)
    fputs("<p>No line has lost coverage.</p>\n", self->to);
  for (size_t i = 0; i < baseline->shifts.count; ++i) {
    const struct shift *it = &baseline->shifts.items[i];
    if (!it->lost.count)
      continue;
    g_autofree char *lines = describe_ranges(it->lost),
                    *remark = g_strconcat("lost: ", lines, NULL);
    put_part(self, it->source, i, remark,
             (struct excerpt){with_context(it->lost),
                              only_code(it->source, it->lost)});
  }
  put_names(self->to, VANISHED_HEADING, baseline->vanished);
  put_names(self->to, UNMATCHED_HEADING, baseline->unmatched);
}

void put_changes(FILE *to, struct site *site, enum view view) {
  const struct model *model = site->model;
  struct template template = {to, changes_html};
  go_to_slot(&template, "id");
  fputs(view_names[view], to);
  go_to_slot(&template, "index");
  put_page_address(to, site, "", "index");
  go_to_slot(&template, "title");
  fputs(view == PATCH_VIEW ? "Patch <small>since "
                           : "Lost coverage <small>against ",
        to);
  put_text(to, view == PATCH_VIEW ? model->patch.ref : model->baseline.name);
  fputs("</small>", to);
  go_to_slot(&template, "totals");
  if (view == PATCH_VIEW) {
    put_total(to, "Changed lines", model->patch.lines);
    put_total(to, "Their branches", model->patch.branches);
  }
  for (enum measure it = 0; view == LOST_VIEW && it < main_measures(model);
       ++it)
    fprintf(to,
            "<div><dt>%s</dt><dd><b>%s</b> <small>points</small></dd></div>",
            measure_names[it], describe_gain(model, it));
  go_to_slot(&template, "tools");
  fputs(tools_html, to);
  go_to_slot(&template, "parts");
  (view == PATCH_VIEW ? put_patch
                      : put_losses)(&(struct writer){to, site, view});
  finish_template(&template);
}
