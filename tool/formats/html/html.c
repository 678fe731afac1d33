// Lays out an HTML report. In a folder, that is:
//
//   index.html, style.css, index.js, source.js
//   coverage/home/me/a.c.html     the page of /home/me/a.c
//   other/7.html                  that of a source whose path will not do
//
// On standard output, it is one page that holds all of those.

#include "formats/formats.h"

#include "assets.h"
#include "formats/names.h"
#include "old_pages.h"
#include "site.h"

#include "support/files.h"
#include "support/scratch.h"
#include "support/terminal.h"

#include <limits.h>

/// The sources that have one kind of trouble with their text.
struct trouble {
  size_t count;
  const char *example;
};

struct writer {
  struct site site;
  const char *folder;
  strings names; ///< Those of the functions that are yet to be written.
  struct trouble missing, too_short;
};

/// The folder that all the sources lie in, with its slash.
static size_t root_length(const struct model *model) {
  const char *first = model->sources.items[0].path;
  size_t length = strlen(first);
  for (size_t i = 1; i < model->sources.count; ++i) {
    size_t common = 0;
    while (common < length &&
           first[common] == model->sources.items[i].path[common])
      ++common;
    length = common;
  }
  while (length && first[length - 1] != '/')
    --length;
  return length;
}

/// Where a source's page goes, within the folder. The caller frees it.
static char *place_of(const struct model *model, size_t index) {
  const char *path = model->sources.items[index].path;
  // A folder's name must not be that of a page, nor any name too long.
  bool will_do = !strstr(path, ".html/") && strlen(path) < PATH_MAX / 2;
  for (const char *it = path; will_do && *it; it += *it == '/') {
    size_t length = strcspn(it, "/");
    will_do = length + strlen(".html") <= NAME_MAX;
    it += length;
  }
  return will_do ? g_strdup_printf("coverage/%s.html", path + (*path == '/'))
                 : g_strdup_printf("other/%zu.html", index);
}

/// Writes an element that holds an asset or, given a way to the folder, one
/// that refers to it.
static void put_style(FILE *to, const char *way_up) {
  if (way_up)
    fprintf(to, "<link rel=\"stylesheet\" href=\"%sstyle.css\">", way_up);
  else
    fprintf(to, "<style>\n%s</style>", style_css);
}

static struct template begin_page(FILE *to, const char *title,
                                  const char *way_up) {
  struct template page = {to, page_html};
  go_to_slot(&page, "title");
  put_text(to, title);
  go_to_slot(&page, "style");
  put_style(to, way_up);
  go_to_slot(&page, "body");
  return page;
}

static void end_page(struct template *page, const char *way_up,
                     const char *script) {
  go_to_slot(page, "scripts");
  if (way_up)
    fprintf(page->to, "<script src=\"%s%s\"></script>", way_up, script);
  else
    fprintf(page->to, "<script>\n%s%s</script>", index_js, source_js);
  finish_template(page);
}

/// Returns what the page should say of its text, or null.
static const char *check_text(struct writer *self, const struct source *source,
                              const struct text *text) {
  if (text->fault) {
    if (!self->missing.count++)
      self->missing.example =
          g_strdup_printf("'%s' (%s)", source->path, text->fault);
    return "This source could not be read, so the page has only its counts.";
  }
  if (source->file->has_changed)
    return "This source has changed since it was measured, so the counts of "
           "that version are left out.";
  if (!source->lines.count ||
      source->lines.items[source->lines.count - 1].number <= text->lines.count)
    return NULL;
  if (!self->too_short.count++)
    self->too_short.example = source->path;
  return "This source is shorter than the one that was built, so the counts "
         "may be beside the wrong lines.";
}

static void put_source_with_text(struct writer *self, struct source_page page) {
  struct text text = read_text(page.source->path);
  page.site = &self->site;
  page.text = &text;
  page.notice = check_text(self, page.source, &text);
  page.names = self->names.items;
  put_source(&page);
  free_text(&text);
  self->names.items += page.source->functions.count;
}

static void write_one_page(struct writer *self, const char *path) {
  const struct model *model = self->site.model;
  for (size_t i = 0; i < model->sources.count; ++i)
    EP_APPEND(self->site.links, g_strdup_printf("#F%zu-source", i));
  struct output_file file = create_output(path);
  struct template page = begin_page(file.stream, "Coverage", NULL);
  put_index(file.stream, &self->site);
  for (size_t i = 0; i < model->sources.count; ++i) {
    show_writing(&file, "Writing HTML", i, model->sources.count);
    put_source_with_text(
        self, (struct source_page){.to = file.stream,
                                   .source = &model->sources.items[i],
                                   .index_link = "#index",
                                   .id_prefix = g_strdup_printf("F%zu-", i)});
  }
  end_page(&page, NULL, NULL);
  commit_output(&file);
}

static struct output_file create_in_folder(const struct writer *self,
                                           const char *name) {
  return create_output(g_strdup_printf("%s/%s", self->folder, name));
}

static void write_asset(const struct writer *self, const char *name,
                        const char *text) {
  struct output_file file = create_in_folder(self, name);
  fputs(text, file.stream);
  commit_output(&file);
}

static void write_source_page(struct writer *self, size_t index) {
  const struct source *source = &self->site.model->sources.items[index];
  char *place = place_of(self->site.model, index);
  EP_APPEND(self->site.links, g_uri_escape_string(place, "/", false));
  GString *way_up = g_string_new("");
  for (const char *it = place; (it = strchr(it, '/')); ++it)
    g_string_append(way_up, "../");
  char *index_link = g_strdup_printf("%sindex.html", way_up->str);

  struct output_file file = create_in_folder(self, place);
  struct template page =
      begin_page(file.stream, base_name(source->path), way_up->str);
  put_source_with_text(self, (struct source_page){.to = file.stream,
                                                  .source = source,
                                                  .index_link = index_link,
                                                  .id_prefix = ""});
  end_page(&page, way_up->str, "source.js");
  commit_output(&file);
  free(index_link);
  g_string_free(way_up, true);
  free(place);
}

/// The index comes last, so that all its links work once it is there.
static void write_folder(struct writer *self) {
  write_asset(self, "style.css", style_css);
  write_asset(self, "index.js", index_js);
  write_asset(self, "source.js", source_js);
  size_t count = self->site.model->sources.count;
  g_autoptr(GHashTable) places =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < count; ++i)
    g_hash_table_add(places, place_of(self->site.model, i));
  remove_old_pages(self->folder, places);
  for (size_t i = 0; i < count; ++i) {
    show_progress("Writing HTML", i, count);
    write_source_page(self, i);
  }
  struct output_file file = create_in_folder(self, "index.html");
  struct template page = begin_page(file.stream, "Coverage", "");
  put_index(file.stream, &self->site);
  end_page(&page, "", "index.js");
  commit_output(&file);
  say("The HTML report is %s/index.html", self->folder);
}

bool write_html(const struct model *model, const char *folder,
                const struct build *build) {
  struct writer self = {.site = {model, .root_length = root_length(model)},
                        .folder = folder,
                        .names = readable_names(model, build)};
  if (is_standard_output(folder))
    write_one_page(&self, folder);
  else
    write_folder(&self);

  if (self.missing.count)
    warn("the HTML report lacks the text of %zu source%s, such as %s; if they "
         "have moved, say where with --path-equivalence",
         self.missing.count, plural(self.missing.count), self.missing.example);
  if (self.too_short.count)
    warn("in the HTML report, the text of %zu source%s is shorter than what "
         "was built, such as '%s'; check out the version that was built, or "
         "build and run again",
         self.too_short.count, plural(self.too_short.count),
         self.too_short.example);
  return !self.missing.count && !self.too_short.count;
}
