// Writes the text of a line. Its comments and literals are marked here, where
// the lines before it are known; assets/colours.js does the rest.

#include "site.h"

/// From `at` on, the next part that the bare code lacks. Its size is 0 if none.
static struct bytes find_blanked(struct bytes text, struct bytes code,
                                 size_t at) {
  while (at < text.size && text.start[at] == code.start[at])
    ++at;
  size_t end = at;
  for (size_t i = at; i < text.size && code.start[i] == ' '; ++i)
    end = text.start[i] == ' ' ? end : i + 1;
  return (struct bytes){text.start + at, end - at};
}

static void put_coloured(FILE *to, struct bytes text, struct bytes code,
                         bool *is_quoted) {
  for (size_t at = 0; at < text.size;) {
    struct bytes part = find_blanked(text, code, at);
    size_t start = part.size ? (size_t)(part.start - text.start) : text.size;
    for (size_t i = at; i < start; ++i)
      *is_quoted ^= code.start[i] == '"';
    put_bytes(to, part_of(text, at, start - at));
    at = start + part.size;
    if (!part.size)
      break;
    bool is_literal = *is_quoted || (start && code.start[start - 1] == '\'' &&
                                     at < text.size && code.start[at] == '\'');
    fputs(is_literal ? "<s>" : "<i>", to);
    put_bytes(to, part);
    fputs(is_literal ? "</s>" : "</i>", to);
  }
}

void put_code(const struct source_page *page, uint32_t line,
              byte_ranges missed) {
  struct bytes text = line_of(&page->text, line),
               code = line_of(&page->code, line);
  code = code.size == text.size ? code : text; // The file may be changing.
  bool is_quoted = false;
  fputs("<code>", page->to);
  for (size_t i = 0; i < missed.count; ++i) {
    size_t before = (size_t)(missed.items[i].start - text.start),
           size = missed.items[i].size;
    put_coloured(page->to, take_bytes(&text, before), take_bytes(&code, before),
                 &is_quoted);
    fputs("<mark>", page->to);
    put_coloured(page->to, take_bytes(&text, size), take_bytes(&code, size),
                 &is_quoted);
    fputs("</mark>", page->to);
  }
  put_coloured(page->to, text, code, &is_quoted);
  fputs("</code>", page->to);
}
