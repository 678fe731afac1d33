// Each function is a paragraph: its name, its hash, the number of its counters,
// and those. With MC/DC, "$" and the size of its bitmap follow, and the bytes.
// Lines that start with "#" are comments, and those with ":" are flags.

#include "text_format.h"

#include <inttypes.h>
#include <stdlib.h>

/// Null at the end.
static char *next_line(char **rest) {
  char *line;
  while ((line = strsep(rest, "\n")) && (!*line || strchr("#:", *line)))
    ;
  return line;
}

static uint64_t next_number(char **rest) {
  const char *line = next_line(rest);
  return line ? strtoull(line, NULL, 0) : 0;
}

void read_text_profile(const char *path, struct counts *counts,
                       struct coverage_map *map) {
  char *rest;
  GError *error = NULL;
  if (!g_file_get_contents(path, &rest, NULL, &error))
    fail("cannot read what llvm-profdata has written: %s", error->message);
  EP_APPEND(map->buffers, rest);

  for (char *name = next_line(&rest), *next; name; name = next) {
    struct bytes text = {(const uint8_t *)name, strlen(name)};
    add_function_name(map, text);
    uint64_t name_hash = hash_like_llvm(text), hash = next_number(&rest);
    uint32_t count = (uint32_t)next_number(&rest);
    struct function_counts *it = counts_for(counts, name_hash, hash, count, 0);
    for (uint32_t i = 0; i < count; ++i)
      add_count(&it->counters[i], next_number(&rest));

    next = next_line(&rest);
    if (!next || *next != '$' || !g_ascii_isdigit(next[1]))
      continue;
    count = (uint32_t)strtoul(next + 1, NULL, 10);
    it = counts_for(counts, name_hash, hash, 0, count);
    for (uint32_t i = 0; i < count; ++i)
      it->bitmap[i] |= (uint8_t)next_number(&rest);
    next = next_line(&rest);
  }
}

size_t write_text_profile(FILE *to, const struct counts *counts,
                          const struct coverage_map *map) {
  size_t lost = 0;
  fputs("# Folded tests\n:fe\n", to);
  for (size_t i = 0; i < counts->functions.count; ++i) {
    const struct function_counts *it = &counts->functions.items[i];
    struct bytes name = name_of(map, it->name_hash);
    if (!name.size || strchr("#:$", *name.start) ||
        memchr(name.start, '\n', name.size)) {
      ++lost;
      continue;
    }
    fwrite(name.start, 1, name.size, to);
    fprintf(to, "\n%" PRIu64 "\n%" PRIu32 "\n", it->function_hash,
            it->counter_count);
    for (uint32_t j = 0; j < it->counter_count; ++j)
      fprintf(to, "%" PRIu64 "\n", it->counters[j]);
    if (it->bitmap_size)
      fprintf(to, "$%" PRIu32 "\n", it->bitmap_size);
    for (uint32_t j = 0; j < it->bitmap_size; ++j)
      fprintf(to, "%u\n", it->bitmap[j]);
    putc('\n', to);
  }
  return lost;
}
