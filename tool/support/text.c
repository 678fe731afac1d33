#include "text.h"

#include "files.h"

static bool ends_line(uint8_t byte) { return byte == '\n' || byte == '\r'; }

struct text read_text(const char *path) {
  struct text text = {0};
  if ((text.fault = map_file(path, &text.file)))
    return text;
  const uint8_t *it = text.file.start, *end = it + text.file.size;
  while (it < end && text.lines.count < MAX_LINE) {
    const uint8_t *start = it;
    while (it < end && !ends_line(*it))
      ++it;
    EP_APPEND(text.lines, (struct bytes){start, (size_t)(it - start)});
    if (it < end)
      it += end - it > 1 && it[0] == '\r' && it[1] == '\n' ? 2 : 1;
  }
  return text;
}

void free_text(struct text *text) {
  if (!text->fault)
    unmap_file(text->file);
  free(text->lines.items);
}

const char *digest_text(const char *path) {
  static const char mark[] = "\xef\xbb\xbf";
  struct text text = read_text(path);
  if (text.fault)
    return NULL;
  GChecksum *sum = g_checksum_new(G_CHECKSUM_SHA256);
  for (size_t i = 0; i < text.lines.count; ++i) {
    struct bytes line = text.lines.items[i];
    if (!i && line.size >= strlen(mark) &&
        !memcmp(line.start, mark, strlen(mark)))
      take_bytes(&line, strlen(mark));
    g_checksum_update(sum, line.start, (gssize)line.size);
    g_checksum_update(sum, (const uint8_t *)"\n", 1);
  }
  const char *digest = g_intern_string(g_checksum_get_string(sum));
  g_checksum_free(sum);
  free_text(&text);
  return digest;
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
  if (!cache->texts)
    cache->texts =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, discard);
  struct text *text = g_hash_table_lookup(cache->texts, path);
  if (text)
    return text;
  if (g_hash_table_size(cache->texts) == MOST_TEXTS)
    g_hash_table_remove_all(cache->texts);
  text = allocate(sizeof *text);
  *text = read_text(path);
  g_hash_table_insert(cache->texts, (char *)path, text);
  return text;
}
