#include "diff.h"

#include "base/base.h"

/// From what follows "--- " or "+++ ". Git quotes a name as C does, and puts a
/// tab after one that has a space.
static const char *parse_name(char *text) {
  text[strcspn(text, "\t\n")] = '\0';
  if (*text == '"') {
    text[strlen(text) - 1] = '\0';
    return g_strcompress(text + strlen("\"a/"));
  }
  return strcmp(text, "/dev/null") != 0 ? g_strdup(text + strlen("a/")) : NULL;
}

/// From "@@ -3,2 +4 @@".
static struct hunk parse_hunk(char *text) {
  struct hunk hunk = {0};
  text += strlen("@@");
  for (enum side side = BEFORE; side < SIDES; ++side) {
    struct stretch *it = &hunk.sides[side];
    it->first = (uint32_t)strtoul(text + strlen(" -"), &text, 10);
    it->count = *text == ',' ? (uint32_t)strtoul(text + 1, &text, 10) : 1;
  }
  return hunk;
}

static uint64_t hash_without_spacing(uint64_t hash, const char *text,
                                     size_t size) {
  for (size_t i = 0; i < size; ++i)
    hash = g_ascii_isspace(text[i]) ? hash : ep_hash(hash, (uint8_t)text[i]);
  return hash;
}

void parse_diff(FILE *diff, const struct base *base, changes *all) {
  char *line = NULL;
  // So many lines of text are to come, and they may look like anything.
  uint64_t in_hunk = 0, hashes[SIDES] = {0};
  struct change *last = NULL;
  ssize_t size;
  for (size_t room = 0; (size = getline(&line, &room, diff)) > 0;) {
    if (last && in_hunk && (*line == '+' || *line == '-')) {
      uint64_t *hash = &hashes[*line == '+' ? AFTER : BEFORE];
      *hash = hash_without_spacing(*hash, line + 1, (size_t)size - 1);
      last->hunks.items[last->hunks.count - 1].is_only_spacing =
          hashes[BEFORE] == hashes[AFTER];
      --in_hunk;
    } else if (g_str_has_prefix(line, "--- ")) {
      EP_APPEND(*all,
                (struct change){base, .names[BEFORE] = parse_name(line + 4)});
      last = &all->items[all->count - 1];
    } else if (last && g_str_has_prefix(line, "+++ ")) {
      last->names[AFTER] = parse_name(line + 4);
    } else if (last && g_str_has_prefix(line, "@@ -")) {
      struct hunk hunk = parse_hunk(line);
      in_hunk = (uint64_t)hunk.sides[BEFORE].count + hunk.sides[AFTER].count;
      hashes[BEFORE] = hashes[AFTER] = 0;
      EP_APPEND(last->hunks, hunk);
    }
  }
  free(line);
}
