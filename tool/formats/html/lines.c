// Writes lines of a source, each with its count.

#include "site.h"

/// The style sheet assumes this, for a chunk that has not been laid out yet.
enum { LINES_IN_CHUNK = 200 };

/// How far the writing of lines has come.
struct cursor {
  const struct source_page *page;
  const struct excerpt *excerpt;
  size_t next_line, next_segment, listed;
  struct notes notes;
  struct page_tests tests;
  byte_ranges missed; ///< The parts of the current line that never ran.
  bool follows_miss;  ///< Lines in a row that never ran are one place to go to.
};

/// Passes the segments up to the end of a line, and notes its missed parts.
static void find_missed(struct cursor *cursor, uint32_t line) {
  const struct source *source = cursor->page->source;
  const struct text_segment *segments = source->segments.items;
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
        trimmed(part_of_line(&cursor->page->text, line, column, end));
    if (it && it->is_code && !it->is_gap && !it->count && part.size)
      EP_APPEND(cursor->missed, part);
    column = end;
  }
}

enum state { NOT_CODE, HIT, PARTLY_HIT, MISSED };

/// Whether the keys stop at a line.
static bool is_stop(struct cursor *cursor, uint32_t number, enum state state) {
  if (state == NOT_CODE)
    return false;
  bool followed_miss = cursor->follows_miss;
  cursor->follows_miss =
      state == MISSED &&
      (!cursor->excerpt || has_line(cursor->excerpt->of_interest, number));
  return cursor->follows_miss ? !followed_miss
                              : state == PARTLY_HIT && !cursor->excerpt;
}

/// In an excerpt, the number leads to the whole source.
static void put_number(const struct cursor *cursor, uint32_t number) {
  const struct source_page *page = cursor->page;
  if (!cursor->excerpt || !page->source->lines.count) {
    fprintf(page->to, "<a href=#%sL%u>%u</a>", page->id_prefix, number, number);
    return;
  }
  fputs("<a href=\"", page->to);
  put_address(page->to, page->site, page->source, number);
  fprintf(page->to, "\">%u</a>", number);
}

/// `code` is null if no module has code there.
static void put_line(struct cursor *cursor, uint32_t number,
                     const struct line *code) {
  static const char *const classes[] = {"", " class=hit", " class=part",
                                        " class=miss"};
  const struct source_page *page = cursor->page;
  bool are_notes_covered = advance_notes(&cursor->notes, page->source, number);
  cursor->missed.count = 0;
  if (code && code->count)
    find_missed(cursor, number);
  bool is_excluded =
      !code && is_left_out(page->source->file->left_out, number, EXCLUDES_ALL);
  bool is_unbuilt = !code && cursor->excerpt &&
                    has_line(cursor->excerpt->of_interest, number);
  enum state state = is_unbuilt || (code && !code->count)         ? MISSED
                     : !code                                      ? NOT_CODE
                     : are_notes_covered && !cursor->missed.count ? HIT
                                                                  : PARTLY_HIT;
  if (cursor->listed && cursor->listed % LINES_IN_CHUNK == 0)
    fputs("</div><div class=\"chunk\">\n", page->to);
  ++cursor->listed;
  fprintf(page->to, "<p id=%sL%u%s%s%s>", page->id_prefix, number,
          classes[state],
          has_line(page->source->changed, number) ? " data-changed" : "",
          is_stop(cursor, number, state) ? " data-stop" : "");
  put_number(cursor, number);
  fputs("<b>", page->to);
  if (code)
    put_count(page->to, code->count);
  else if (is_unbuilt || is_excluded)
    fputs(is_unbuilt ? "<small>unbuilt</small>" : "<small>excluded</small>",
          page->to);
  fputs("</b>", page->to);
  put_code(page, number, cursor->missed);
  if (code && code->tests)
    put_tests_button(page->to, &cursor->tests, code->tests);
  fputs("</p>\n", page->to);
  put_stop_notes(page, number);
  // Of a line that never ran, they would only say so again.
  if (state != MISSED)
    put_notes(page, &cursor->notes);
}

/// Beyond the end of the text, only the lines that are code are listed.
static void put_range(struct cursor *cursor, struct line_range range) {
  const struct source_page *page = cursor->page;
  const struct source *source = page->source;
  cursor->next_line = first_line_from(source, range.first);
  cursor->follows_miss = false;
  advance_notes(&cursor->notes, source, range.first - 1);
  for (uint32_t number = range.first;; ++number) {
    const struct line *next = cursor->next_line < source->lines.count
                                  ? &source->lines.items[cursor->next_line]
                                  : NULL;
    if (number > page->text.lines.count)
      number = next ? next->number : UINT32_MAX;
    if (number > range.last)
      return;
    bool is_code = next && next->number == number;
    cursor->next_line += is_code;
    put_line(cursor, number, is_code ? next : NULL);
  }
}

void put_lines(const struct source_page *page, const struct excerpt *excerpt) {
  struct cursor cursor = {page, .excerpt = excerpt};
  fputs("<div class=\"text\"><div class=\"chunk\">\n", page->to);
  if (!excerpt)
    put_range(&cursor, (struct line_range){1, MAX_LINE});
  for (size_t i = 0; excerpt && i < excerpt->shown.count; ++i) {
    fputs(i ? "<hr>\n" : "", page->to);
    put_range(&cursor, excerpt->shown.items[i]);
  }
  fputs("</div>\n", page->to);
  put_tests_data(page->to, &cursor.tests);
  fputs("</div>\n", page->to);
  free(cursor.missed.items);
}

void open_source(struct source_page *page) {
  page->text = read_text(page->source->path);
  page->code = bare_code_of(&page->text);
}

void close_source(struct source_page *page) {
  free_text(&page->text);
  free_text(&page->code);
}
