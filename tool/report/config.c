#include "config.h"

#include "../coverage/text.h"
#include "../files.h"

#include <ini.h>

/// Debian's inih can be given a longer limit than the 200 bytes of others.
#pragma weak ini_max_line
extern int ini_max_line; // NOLINT(readability-redundant-declaration)
enum { LONGEST_LINE = 16384 };

struct config {
  const char *path, *folder;
  struct text text;
  uint32_t line;
  settings settings;
};

/// Gives inih the next line without its indentation, which it would take for
/// more of the value above; and without a comment, as it knows only `;` there.
static char *next_line(char *buffer, int size, void *context) {
  struct config *self = context;
  if (self->line == self->text.lines.count)
    return NULL;
  struct bytes line = self->text.lines.items[self->line++];
  if (line.size &&
      !g_utf8_validate((const char *)line.start, (gssize)line.size, NULL))
    fail("%s:%u: this is not UTF-8 text; save the file as UTF-8", self->path,
         self->line);
  if (line.size + 2 > (size_t)size)
    fail(
        "%s:%u: the line has more than %d bytes; shorten it, or repeat its key",
        self->path, self->line, size - 2);
  memcpy(buffer, line.start, line.size);
  buffer[line.size] = '\0';
  for (char *it = buffer; *it; ++it)
    if (g_ascii_isspace(*it) && it[1] == '#')
      it[1] = '\0';
  return g_strchug(buffer);
}

/// inih knows only ASCII's spaces, and text from a web page may have others.
static char *trimmed(const char *text) {
  const char *end = text + strlen(text);
  while (g_unichar_isspace(g_utf8_get_char(text)))
    text = g_utf8_next_char(text);
  while (end > text &&
         g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
    end = g_utf8_prev_char(end);
  return format("%.*s", (int)(end - text), text);
}

static char *without_quotes(const char *value) {
  size_t size = strlen(value);
  bool is_quoted =
      size > 1 && strchr("\"'", *value) && value[size - 1] == *value;
  return is_quoted ? format("%.*s", (int)size - 2, value + 1)
                   : format("%s", value);
}

static int add_setting(void *context, const char *section, const char *key,
                       const char *value) {
  struct config *self = context;
  char *heading = g_strstrip(g_ascii_strdown(section, -1));
  if (*heading && strcmp(heading, "everprof") != 0 &&
      strcmp(heading, "report") != 0)
    fail("%s:%u: %s is under [%s], which everprof does not know; remove that "
         "heading, or make it [everprof]",
         self->path, self->line, key, section);
  g_free(heading);
  key = trimmed(key);
  char *name = g_ascii_strdown(key + strspn(key, "-"), -1);
  APPEND(self->settings,
         (struct setting){g_strdelimit(name, "_", '-'),
                          without_quotes(trimmed(value)),
                          format("%s:%u: %s", self->path, self->line, key),
                          self->folder, self->line});
  return true;
}

settings read_config(const char *path) {
  struct config self = {path, folder_of(path), .text = read_text(path)};
  struct stat status;
  if (self.text.fault && (stat(path, &status) || status.st_size))
    fail("cannot read '%s': %s; correct that, or give --no-config", path,
         self.text.fault);
  if (&ini_max_line)
    ini_max_line = LONGEST_LINE;
  int wrong = ini_parse_stream(next_line, &self, add_setting, &self);
  if (wrong)
    fail("%s:%d: this line is not of the form 'key = value'; for several "
         "values, repeat the key",
         path, wrong);
  free_text(&self.text);
  return self.settings;
}
