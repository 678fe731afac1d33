#include "config.h"

#include "support/files.h"
#include "support/text.h"

/// To GLib, \s is any of Unicode's spaces, as in text from a web page.
static const char grammar[] =
    "^ \\x{feff}? \\s*+ (?:"
    "    \\[ \\s* (?<heading> [^]]*? ) \\s* ]"
    "  | (?<key> [^\\s=:\\#;[]++ ) \\s*+ [=:]"
    "    (?: \\s*+ (?<quote> [\"'] ) (?<quoted> .*? ) \\k<quote>"
    "      | \\s*+ (?! (?<=\\s) [\\#;] ) (?<plain> .*? ) | )"
    ")? (?: \\s*+ | (?: (?<=^|\\s|\\x{feff}) | \\s++ ) [\\#;] .* ) $";

enum { LONGEST_LINE = 16384 };

/// Empty if that part of the grammar has not matched.
static char *part(const GMatchInfo *match, const char *name) {
  char *text = g_match_info_fetch_named(match, name);
  return text ? text : g_strdup("");
}

static GMatchInfo *parse_line(const GRegex *regex, struct bytes line,
                              const char *place) {
  const char *text = (const char *)line.start;
  if (!g_utf8_validate(text, (gssize)line.size, NULL))
    fail("%s: this is not UTF-8 text; save the file as UTF-8", place);
  if (line.size > LONGEST_LINE)
    fail("%s: the line has more than %d bytes; shorten it, or repeat its key",
         place, LONGEST_LINE);
  GMatchInfo *match;
  if (!g_regex_match_full(regex, text, (gssize)line.size, 0, 0, &match, NULL))
    fail("%s: this line is not of the form 'key = value'; for several values, "
         "repeat the key",
         place);
  return match;
}

settings read_config(const char *path) {
  struct text text = read_text(path);
  struct stat status;
  if (text.fault && (stat(path, &status) || status.st_size))
    fail("cannot read '%s': %s; correct that, or give --no-config", path,
         text.fault);
  g_autoptr(GRegex) regex = g_regex_new(grammar, G_REGEX_EXTENDED, 0, NULL);
  const char *heading = "everprof";
  settings all = {0};
  for (uint32_t line = 1; line <= text.lines.count; ++line) {
    g_autofree char *place = g_strdup_printf("%s:%u", path, line);
    g_autoptr(GMatchInfo) match =
        parse_line(regex, text.lines.items[line - 1], place);
    const char *key = part(match, "key"), *new_heading = part(match, "heading");
    heading = *new_heading ? new_heading : heading;
    if (!*key)
      continue;
    if (g_ascii_strcasecmp(heading, "everprof") &&
        g_ascii_strcasecmp(heading, "report"))
      fail("%s: %s is under [%s], which everprof does not know; remove that "
           "heading, or make it [everprof]",
           place, key, heading);
    char *name = g_ascii_strdown(key + strspn(key, "-"), -1);
    EP_APPEND(all, (struct setting){
                       g_strdelimit(name, "_", '-'),
                       part(match, *part(match, "quote") ? "quoted" : "plain"),
                       g_strdup_printf("%s: %s", place, key), folder_of(path),
                       line});
  }
  free_text(&text);
  return all;
}
