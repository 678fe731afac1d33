#include "text.h"

#include "files.h"

#include "source_text.h"

static bool ends_line(uint8_t byte) { return byte == '\n' || byte == '\r'; }

static void find_lines(struct text *text) {
  const uint8_t *it = text->file.start, *end = it + text->file.size;
  while (it < end && text->lines.count < MAX_LINE) {
    const uint8_t *start = it;
    while (it < end && !ends_line(*it))
      ++it;
    EP_APPEND(text->lines, (struct bytes){start, (size_t)(it - start)});
    if (it < end)
      it += end - it > 1 && it[0] == '\r' && it[1] == '\n' ? 2 : 1;
  }
}

/// It has no lines yet.
static struct text map_text(const char *path) {
  struct bytes file, empty = {(const uint8_t *)"", 0};
  const char *fault = map_or_copy_file(path, &file);
  return (struct text){fault, .file = fault ? empty : file};
}

struct text read_text(const char *path) {
  struct text text = map_text(path);
  find_lines(&text);
  return text;
}

struct text bare_code_of(const struct text *text) {
  struct text code = {text->fault, .is_copy = true};
  char *copy = text_of(text->file);
  ep_blank_comments(copy, text->file.size, true);
  code.file = (struct bytes){(uint8_t *)copy, text->file.size};
  find_lines(&code);
  return code;
}

struct text read_bare_code(const char *path) {
  struct text text = map_text(path);
  struct text code = bare_code_of(&text);
  free_text(&text);
  return code;
}

void free_text(struct text *text) {
  if (text->is_copy)
    free((void *)text->file.start);
  else if (!text->fault)
    free_mapped_or_copied(text->file);
  free(text->lines.items);
}

struct bytes line_of(const struct text *text, uint32_t line) {
  return part_of_line(text, line, 1, UINT32_MAX);
}

struct bytes trimmed(struct bytes text) {
  while (text.size && g_ascii_isspace(text.start[text.size - 1]))
    --text.size;
  while (text.size && g_ascii_isspace(*text.start))
    take_bytes(&text, 1);
  return text;
}

bool is_directive(struct bytes line, const char *name) {
  line = trimmed(line);
  if (!line.size || *line.start != '#')
    return false;
  line = trimmed((struct bytes){line.start + 1, line.size - 1});
  return !*name || (line.start && line.size >= strlen(name) &&
                    !memcmp(line.start, name, strlen(name)));
}

struct bytes part_of_line(const struct text *text, uint32_t line,
                          uint32_t start, uint32_t end) {
  if (!line || line > text->lines.count)
    return (struct bytes){0};
  struct bytes all = text->lines.items[line - 1];
  size_t from = CLAMP(start, 1, all.size + 1) - 1;
  size_t to = CLAMP(end, from + 1, all.size + 1) - 1;
  return part_of(all, from, to - from);
}

static void discard(void *text) {
  free_text(text);
  free(text);
}

const struct text *borrow_text(struct text_cache *cache, const char *path) {
  // Each is a mapping, of which a process can have only so many.
  enum { MOST_TEXTS = 1000 };
  GHashTable **texts = &cache->texts[worker_number];
  if (!*texts)
    *texts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, discard);
  struct text *text = g_hash_table_lookup(*texts, path);
  if (text)
    return text;
  if (g_hash_table_size(*texts) == MOST_TEXTS)
    g_hash_table_remove_all(*texts);
  text = allocate(sizeof *text);
  *text = (cache->wants_code ? read_bare_code : read_text)(path);
  g_hash_table_insert(*texts, (char *)path, text);
  return text;
}
