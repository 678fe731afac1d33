// Lays out an HTML report. In a folder, that is:
//
//   index.html, patch.html, lost.html
//   style.css, index.js, functions.js, source.js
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
  struct page_state {
    size_t first_name; ///< Of its functions, in the site's list.
    const char *fault; ///< Why its text cannot be read, or null.
    bool is_too_short;
  } *pages;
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

char *way_up_from(const char *place) {
  GString *way = g_string_new("");
  for (const char *it = place; (it = strchr(it, '/')); ++it)
    g_string_append(way, "../");
  return g_string_free(way, false);
}

void put_address(FILE *to, const struct site *site, const struct source *source,
                 uint32_t line) {
  size_t index = (size_t)(source - site->model->sources.items);
  if (line && site->is_one_page)
    fprintf(to, "#F%zu-L%u", index, line);
  else
    fprintf(to, line ? "%s#L%u" : "%s", site->links.items[index], line);
}

void put_page_address(FILE *to, const struct site *site, const char *way_up,
                      const char *name) {
  fprintf(to, site->is_one_page ? "%s#%s" : "%s%s.html", way_up, name);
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
  fprintf(page->to, "<script src=\"%s%s\"></script>", way_up, script);
  finish_template(page);
}

/// Returns what the page should say of its text, or null.
static const char *check_text(struct page_state *state,
                              const struct source *source,
                              const struct text *text) {
  if ((state->fault = text->fault))
    return "This source could not be read, so the page has only its counts.";
  if (source->file->has_changed)
    return "This source has changed since it was measured, so the counts of "
           "that version are left out.";
  state->is_too_short =
      source->lines.count &&
      source->lines.items[source->lines.count - 1].number > text->lines.count;
  return state->is_too_short ? "This source is shorter than the one that was "
                               "built, so the counts "
                               "may be beside the wrong lines."
                             : NULL;
}

static void put_source_with_text(struct writer *self, FILE *to, size_t index,
                                 const char *way_up) {
  g_autofree char *prefix = g_strdup_printf("F%zu-", index);
  struct source_page page = {to, &self->site,
                             &self->site.model->sources.items[index],
                             .id_prefix = self->site.is_one_page ? prefix : ""};
  open_source(&page);
  put_source(&page, self->site.names.items + self->pages[index].first_name,
             way_up, check_text(&self->pages[index], page.source, &page.text));
  close_source(&page);
}

static void write_one_page(struct writer *self, const char *path) {
  const struct model *model = self->site.model;
  for (size_t i = 0; i < model->sources.count; ++i)
    EP_APPEND(self->site.links, g_strdup_printf("#F%zu-source", i));
  struct output_file file = create_output(path);
  struct template page = begin_page(file.stream, "Coverage", NULL);
  put_index(file.stream, &self->site);
  for (enum view it = 0; it < VIEWS; ++it)
    if (has_view(model, it))
      put_changes(file.stream, &self->site, it);
  for (size_t i = 0; i < model->sources.count; ++i) {
    show_writing(&file, "Writing HTML", i, model->sources.count);
    put_source_with_text(self, file.stream, i, "");
  }
  go_to_slot(&page, "scripts");
  fprintf(file.stream, "<script>\n%s%s%s", common_js, index_js, source_js);
  put_function_data(file.stream, &self->site);
  fputs("</script>", file.stream);
  finish_template(&page);
  commit_output(&file);
}

static struct output_file create_in_folder(const struct writer *self,
                                           const char *name) {
  return create_output(g_strdup_printf("%s/%s", self->folder, name));
}

static void write_asset(const struct writer *self, const char *name,
                        const char *start, const char *text) {
  struct output_file file = create_in_folder(self, name);
  fprintf(file.stream, "%s%s", start, text);
  commit_output(&file);
}

static void put_source_page(void *writer, size_t index, FILE *to) {
  struct writer *self = writer;
  const struct source *source = &self->site.model->sources.items[index];
  g_autofree char *way_up = way_up_from(self->site.links.items[index]);
  struct template page = begin_page(to, base_name(source->path), way_up);
  put_source_with_text(self, to, index, way_up);
  end_page(&page, way_up, "source.js");
}

static void write_source_page(void *writer, size_t index, const char *text,
                              size_t size) {
  const struct writer *self = writer;
  show_progress("Writing HTML", index, self->site.links.count);
  g_autofree char *place = place_of(self->site.model, index);
  struct output_file file = create_in_folder(self, place);
  fwrite(text, 1, size, file.stream);
  commit_output(&file);
}

static void write_view(struct writer *self, enum view view) {
  struct output_file file =
      create_in_folder(self, g_strconcat(view_names[view], ".html", NULL));
  struct template page = begin_page(
      file.stream,
      view == PATCH_VIEW ? "Coverage of the patch" : "Lost coverage", "");
  put_changes(file.stream, &self->site, view);
  end_page(&page, "", "source.js");
  commit_output(&file);
}

/// The index comes last, so that all its links work once it is there.
static void write_folder(struct writer *self) {
  write_asset(self, "style.css", "", style_css);
  write_asset(self, "index.js", common_js, index_js);
  write_asset(self, "source.js", common_js, source_js);
  size_t count = self->site.model->sources.count;
  g_autoptr(GHashTable) places =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < count; ++i) {
    char *place = place_of(self->site.model, i);
    EP_APPEND(self->site.links, g_uri_escape_string(place, "/", false));
    g_hash_table_add(places, place);
  }
  remove_old_pages(self->folder, places);
  do_print_job((struct print_job){self, count, self->site.names.count,
                                  put_source_page, write_source_page});
  for (enum view it = 0; it < VIEWS; ++it)
    if (has_view(self->site.model, it))
      write_view(self, it);
  struct output_file file = create_in_folder(self, "functions.js");
  put_function_data(file.stream, &self->site);
  commit_output(&file);
  file = create_in_folder(self, "index.html");
  struct template page = begin_page(file.stream, "Coverage", "");
  put_index(file.stream, &self->site);
  end_page(&page, "", "index.js");
  commit_output(&file);
  say("The HTML report is %s/index.html", self->folder);
}

/// Returns whether there is none.
static bool name_troubles(const struct writer *self) {
  struct trouble missing = {0}, too_short = {0};
  for (size_t i = 0; i < self->site.model->sources.count; ++i) {
    const char *path = self->site.model->sources.items[i].path;
    if (self->pages[i].fault && !missing.count++)
      missing.example =
          g_strdup_printf("'%s' (%s)", path, self->pages[i].fault);
    if (self->pages[i].is_too_short && !too_short.count++)
      too_short.example = path;
  }
  if (missing.count)
    warn("the HTML report lacks the text of %zu source%s, such as %s; if they "
         "have moved, say where with --path-equivalence",
         missing.count, plural(missing.count), missing.example);
  if (too_short.count)
    warn("in the HTML report, the text of %zu source%s is shorter than what "
         "was built, such as '%s'; check out the version that was built, or "
         "build and run again",
         too_short.count, plural(too_short.count), too_short.example);
  return !missing.count && !too_short.count;
}

bool write_html(const struct model *model, const struct stops *stops,
                const char *folder, const struct build *build) {
  struct writer self = {
      .site = {model, stops, is_standard_output(folder),
               .names = readable_names(model, build),
               .root_length = root_length(model),
               .bare_texts.wants_code = true},
      .folder = folder,
      .pages = ep_allocate(model->sources.count, sizeof *self.pages)};
  for (size_t i = 1; i < model->sources.count; ++i)
    self.pages[i].first_name = self.pages[i - 1].first_name +
                               model->sources.items[i - 1].functions.count;
  sort_stops(&self.site);
  if (self.site.is_one_page)
    write_one_page(&self, folder);
  else
    write_folder(&self);
  bool is_whole = name_troubles(&self);
  free(self.pages);
  return is_whole;
}
