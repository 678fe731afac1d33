#include "json.h"

#include <float.h>
#include <glib.h>

static FILE *compact_stream;
static unsigned depth;
static bool needs_comma;

void write_compact_json_to(FILE *stream) { compact_stream = stream; }

static FILE *output(void) { return compact_stream ? compact_stream : stdout; }

static void begin_value(const char *key) {
  if (needs_comma)
    fputs(compact_stream ? "," : ", ", output());
  if (key)
    fprintf(output(), compact_stream ? "\"%s\":" : "\"%s\": ", key);
  needs_comma = true;
}

void open_json(const char *key, char bracket) {
  begin_value(key);
  putc(bracket, output());
  needs_comma = false;
  ++depth;
}

void close_json(char bracket) {
  putc(bracket, output());
  needs_comma = --depth;
  if (!depth)
    putc('\n', output());
}

void put_json(const char *key, json_t *value) {
  begin_value(key);
  // A failure to write shows when the stream is closed.
  json_dumpf(ep_check_memory(value), output(),
             JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG) |
                 (compact_stream ? JSON_COMPACT : 0));
  json_decref(value);
}

json_t *text_value(const char *text) {
  if (!text)
    return json_null();
  char *valid = g_utf8_make_valid(text, -1);
  json_t *value = json_string_nocheck(valid);
  g_free(valid);
  return value;
}

json_t *count_value(uint64_t count) {
  return json_integer((json_int_t)MIN(count, INT64_MAX));
}

void put_json_text(const char *key, const char *text) {
  put_json(key, text_value(text));
}

void put_json_texts(const char *key, strings texts) {
  open_json(key, '[');
  for (size_t i = 0; i < texts.count; ++i)
    put_json_text(NULL, texts.items[i]);
  close_json(']');
}

void put_json_count(const char *key, uint64_t count) {
  put_json(key, count_value(count));
}

void put_json_optional(const char *key, uint64_t count) {
  put_json(key, count ? count_value(count) : json_null());
}

void put_json_bool(const char *key, bool value) {
  put_json(key, json_boolean(value));
}
