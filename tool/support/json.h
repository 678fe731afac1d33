// Writes one JSON document as it is produced, so that a large one is never in
// memory as a whole. Jansson makes and writes the values; this adds the
// brackets and commas of the arrays and objects that are still open.
//
// Each `key` is a literal that needs no quoting. It is null in an array, and
// for the outermost value.

#ifndef EVERPROF_SUPPORT_JSON_H
#define EVERPROF_SUPPORT_JSON_H

#include "basics.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/// Unless this is called, documents go to standard output, with spaces.
void write_compact_json_to(FILE *stream);

void open_json(const char *key, char bracket);
void close_json(char bracket);

/// Writes the value and frees it. Fails on null, which is how jansson says that
/// memory has run out.
void put_json(const char *key, json_t *value);

/// Bytes that are not UTF-8 become U+FFFD. A null pointer becomes null.
json_t *text_value(const char *text);
/// JSON's readers have no larger number than INT64_MAX, so it stops there.
json_t *count_value(uint64_t count);

void put_json_text(const char *key, const char *text);
void put_json_texts(const char *key, strings texts);
void put_json_count(const char *key, uint64_t count);
/// Writes 0 as null.
void put_json_optional(const char *key, uint64_t count);
void put_json_bool(const char *key, bool value);

#endif
