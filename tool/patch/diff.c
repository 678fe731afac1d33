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

/// One side of a hunk, with a line feed for each line and no other white space.
static void add_line(GString *side, const char *text, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (!g_ascii_isspace(text[i]))
      g_string_append_c(side, text[i]);
  g_string_append_c(side, '\n');
}

/// How many of the new lines, from the start or from the end, are old lines
/// that have only been split or joined.
static uint32_t count_rewrapped(GString *const sides[SIDES], bool from_end) {
  size_t at[SIDES] = {0};
  uint32_t lines = 0, rewrapped = 0;
  for (;; ++at[BEFORE], ++at[AFTER]) {
    char next[SIDES];
    bool have_line_ends = true;
    for (enum side side = BEFORE; side < SIDES; ++side) {
      const GString *it = sides[side];
      size_t start = at[side];
      // From the end, the last line feed is taken for the one before the first.
      for (; at[side] < it->len; ++at[side], lines += side == AFTER) {
        size_t index =
            from_end ? (2 * it->len - 2 - at[side]) % it->len : at[side];
        if ((next[side] = it->str[index]) != '\n')
          break;
      }
      have_line_ends &= at[side] > start;
    }
    rewrapped = have_line_ends ? lines : rewrapped;
    if (at[BEFORE] >= sides[BEFORE]->len || at[AFTER] >= sides[AFTER]->len ||
        next[BEFORE] != next[AFTER])
      return rewrapped;
  }
}

static void find_edited(struct hunk *hunk, GString *const sides[SIDES]) {
  struct stretch all = hunk->sides[AFTER];
  uint32_t before = count_rewrapped(sides, false),
           around = before + count_rewrapped(sides, true);
  hunk->edited =
      (struct stretch){all.first + before, all.count - MIN(around, all.count)};
}

void parse_diff(FILE *diff, const struct base *base, changes *all) {
  char *line = NULL;
  // So many lines of text are to come, and they may look like anything.
  uint64_t in_hunk = 0;
  GString *sides[SIDES] = {g_string_new(""), g_string_new("")};
  struct change *last = NULL;
  ssize_t size;
  for (size_t room = 0; (size = getline(&line, &room, diff)) > 0;) {
    if (last && in_hunk && (*line == '+' || *line == '-')) {
      add_line(sides[*line == '+' ? AFTER : BEFORE], line + 1,
               (size_t)size - 1);
      if (!--in_hunk)
        find_edited(&last->hunks.items[last->hunks.count - 1], sides);
    } else if (g_str_has_prefix(line, "--- ")) {
      EP_APPEND(*all,
                (struct change){base, .names[BEFORE] = parse_name(line + 4)});
      last = &all->items[all->count - 1];
    } else if (last && g_str_has_prefix(line, "+++ ")) {
      last->names[AFTER] = parse_name(line + 4);
    } else if (last && g_str_has_prefix(line, "@@ -")) {
      struct hunk hunk = parse_hunk(line);
      in_hunk = (uint64_t)hunk.sides[BEFORE].count + hunk.sides[AFTER].count;
      g_string_truncate(sides[BEFORE], 0);
      g_string_truncate(sides[AFTER], 0);
      EP_APPEND(last->hunks, hunk);
    }
  }
  free(line);
  g_string_free(sides[BEFORE], true);
  g_string_free(sides[AFTER], true);
}
