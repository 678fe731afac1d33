// Writes a source: its totals, its functions, and each line with its count.

#include "assets.h"
#include "site.h"

/// The style sheet assumes this, for a chunk that has not been laid out yet.
enum { LINES_IN_CHUNK = 200 };

/// How far the writing of lines has come.
struct cursor {
  const struct source_page *page;
  size_t next_line, next_segment;
  struct notes notes;
  struct page_tests tests;
  /// The parts of the current line that never ran.
  EP_LIST(struct bytes) missed;
};

static void put_functions(const struct source_page *page) {
  for (size_t i = 0; i < page->source->functions.count; ++i) {
    const struct function *it = &page->source->functions.items[i];
    fprintf(page->to, "<tr><td><a href=\"#%sL%u\">%u</a><td>", page->id_prefix,
            it->start.line, it->start.line);
    if (it->count)
      put_count(page->to, it->count);
    else
      fputs("<em>never</em>", page->to);
    fputs("<td>", page->to);
    put_text(page->to, page->names[i]);
    size_t called = 0;
    for (size_t j = 0; j < it->names.count; ++j)
      called += it->names.items[j].count != 0;
    if (it->names.count > 1)
      fprintf(page->to, " <small>%zu of %zu instantiations ran</small>", called,
              it->names.count);
    putc('\n', page->to);
  }
}

/// Passes the segments up to the end of a line, and notes its missed parts.
static void find_missed(struct cursor *cursor, uint32_t line) {
  const struct source *source = cursor->page->source;
  const struct text_segment *segments = source->segments.items;
  cursor->missed.count = 0;
  for (uint32_t column = 1; column != END_OF_LINE;) {
    size_t next = cursor->next_segment;
    while (
        next < source->segments.count &&
        !ep_is_before((struct ep_position){line, column}, segments[next].start))
      ++next;
    cursor->next_segment = next;
    uint32_t end =
        next < source->segments.count && segments[next].start.line == line
            ? segments[next].start.column
            : END_OF_LINE;
    const struct text_segment *it = next ? &segments[next - 1] : NULL;
    struct bytes part =
        trimmed(part_of_line(cursor->page->text, line, column, end));
    if (it && it->is_code && !it->is_gap && !it->count && part.size)
      EP_APPEND(cursor->missed, part);
    column = end;
  }
}

static void put_marked(const struct cursor *cursor, struct bytes text) {
  FILE *to = cursor->page->to;
  for (size_t i = 0; i < cursor->missed.count; ++i) {
    struct bytes part = cursor->missed.items[i];
    put_bytes(to, take_bytes(&text, (size_t)(part.start - text.start)));
    fputs("<mark>", to);
    put_bytes(to, take_bytes(&text, part.size));
    fputs("</mark>", to);
  }
  put_bytes(to, text);
}

/// `code` is null if the line is not code.
static void put_line(struct cursor *cursor, uint32_t number,
                     const struct line *code) {
  const struct source_page *page = cursor->page;
  bool are_notes_covered = advance_notes(&cursor->notes, page->source, number);
  bool has_run = code && code->count;
  cursor->missed.count = 0;
  if (has_run)
    find_missed(cursor, number);
  const char *class = !code      ? ""
                      : !has_run ? " class=miss"
                      : are_notes_covered && !cursor->missed.count
                          ? " class=hit"
                          : " class=part";
  fprintf(page->to, "<p id=%sL%u%s%s><a href=#%sL%u>%u</a><b>", page->id_prefix,
          number, class,
          has_line(page->source->changed, number) ? " data-changed" : "",
          page->id_prefix, number, number);
  if (code)
    put_count(page->to, code->count);
  else if (is_left_out(page->source->file->left_out, number, EXCLUDES_ALL))
    fputs("<small>excluded</small>", page->to);
  fputs("</b><code>", page->to);
  put_marked(cursor, part_of_line(page->text, number, 1, END_OF_LINE));
  fputs("</code>", page->to);
  if (code && code->tests)
    put_tests_button(page->to, &cursor->tests, code->tests);
  fputs("</p>\n", page->to);
  // Of a line that never ran, they would only say so again.
  if (has_run || !code)
    put_notes(page, &cursor->notes);
}

/// Beyond the end of the text, only the lines that are code are listed.
static void put_lines(const struct source_page *page) {
  const struct source *source = page->source;
  struct cursor cursor = {.page = page};
  fputs("<div class=\"chunk\">\n", page->to);
  for (uint32_t number = 1, listed = 0;; ++number, ++listed) {
    const struct line *next = cursor.next_line < source->lines.count
                                  ? &source->lines.items[cursor.next_line]
                                  : NULL;
    if (number > page->text->lines.count && !next)
      break;
    if (number > page->text->lines.count)
      number = next->number;
    if (listed && listed % LINES_IN_CHUNK == 0)
      fputs("</div><div class=\"chunk\">\n", page->to);
    bool is_code = next && next->number == number;
    cursor.next_line += is_code;
    put_line(&cursor, number, is_code ? next : NULL);
  }
  fputs("</div>\n", page->to);
  put_tests_data(page->to, &cursor.tests);
  free(cursor.missed.items);
}

void put_source(const struct source_page *page) {
  FILE *to = page->to;
  struct template template = {to, source_html};
  go_to_slot(&template, "id");
  fprintf(to, "%ssource", page->id_prefix);
  go_to_slot(&template, "index");
  put_text(to, page->index_link);
  go_to_slot(&template, "path");
  put_text(to, page->source->path + page->site->root_length);
  go_to_slot(&template, "totals");
  put_totals(to, page->site->model, &page->source->totals, page->source->patch);
  go_to_slot(&template, "functions");
  put_functions(page);
  go_to_slot(&template, "notice");
  if (page->notice) {
    fputs("<p class=\"notice\">", to);
    put_text(to, page->notice);
    fputs("</p>", to);
  }
  go_to_slot(&template, "lines");
  put_lines(page);
  finish_template(&template);
}
