#include "xml.h"

#include <inttypes.h>
#include <stdio.h>

void flush_xml(struct xml *xml, FILE *to) {
  fputs(xml->text->str, to);
  g_string_truncate(xml->text, 0);
}

void free_xml(struct xml *xml) {
  g_string_free(xml->text, true);
  free((void *)xml->open.items);
}

static void end_tag(struct xml *xml) {
  g_string_append(xml->text, xml->is_in_tag ? ">\n" : "");
  xml->is_in_tag = false;
}

void open_element(struct xml *xml, const char *name) {
  end_tag(xml);
  g_string_append(g_string_append_c(xml->text, '<'), name);
  EP_APPEND(xml->open, name);
  xml->is_in_tag = true;
}

void close_element(struct xml *xml) {
  const char *name = xml->open.items[--xml->open.count];
  if (xml->is_in_tag)
    g_string_append(xml->text, "/>\n");
  else
    g_string_append_printf(xml->text, "</%s>\n", name);
  xml->is_in_tag = false;
}

/// In an attribute, only a reference keeps a tab or a line break.
static void put_escaped(GString *to, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autoptr(GString) fit = g_string_new("");
  for (const char *it = valid; *it; it = g_utf8_next_char(it)) {
    gunichar letter = g_utf8_get_char(it);
    bool is_allowed = letter < ' ' ? strchr("\t\n\r", (int)letter) != NULL
                                   : (letter | 1) != 0xffff;
    g_string_append_unichar(fit, is_allowed ? letter : 0xfffd);
  }
  g_autofree char *escaped = g_markup_escape_text(fit->str, -1);
  for (const char *it = escaped; *it; ++it)
    if (g_ascii_iscntrl(*it))
      g_string_append_printf(to, "&#%d;", *it);
    else
      g_string_append_c(to, *it);
}

static GString *start_attribute(struct xml *xml, const char *name) {
  return g_string_append(
      g_string_append(g_string_append_c(xml->text, ' '), name), "=\"");
}

void put_attribute(struct xml *xml, const char *name, const char *text) {
  put_escaped(start_attribute(xml, name), text);
  g_string_append_c(xml->text, '"');
}

void put_number_attribute(struct xml *xml, const char *name, uint64_t number) {
  char digits[24];
  snprintf(digits, sizeof digits, "%" PRIu64 "\"", number);
  g_string_append(start_attribute(xml, name), digits);
}

void put_text_element(struct xml *xml, const char *name, const char *text) {
  end_tag(xml);
  g_string_append_printf(xml->text, "<%s>", name);
  put_escaped(xml->text, text);
  g_string_append_printf(xml->text, "</%s>\n", name);
}
