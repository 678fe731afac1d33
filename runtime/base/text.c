#include "text.h"

struct ep_text ep_text_in(char *buffer, size_t capacity) {
  buffer[0] = '\0';
  return (struct ep_text){.chars = buffer, .capacity = capacity};
}

void ep_text_append(struct ep_text *text, const char *chars, size_t count) {
  size_t fits = ep_min(count, text->capacity - 1 - text->length);
  memcpy(text->chars + text->length, chars, fits);
  text->length += fits;
  text->chars[text->length] = '\0';
  text->cut |= fits < count;
}

void ep_text_add(struct ep_text *text, const char *string) {
  ep_text_append(text, string, strlen(string));
}

void ep_text_decimal(struct ep_text *text, uint64_t number) {
  char digits[20];
  size_t first = sizeof digits;
  do
    digits[--first] = (char)('0' + number % 10);
  while (number /= 10);
  ep_text_append(text, digits + first, sizeof digits - first);
}

void ep_text_hex(struct ep_text *text, const uint8_t *bytes, size_t count) {
  static const char digits[] = "0123456789abcdef";
  for (size_t i = 0; i < count; ++i) {
    const char pair[] = {digits[bytes[i] >> 4], digits[bytes[i] & 15]};
    ep_text_append(text, pair, sizeof pair);
  }
}

void ep_text_vformat(struct ep_text *text, const char *format,
                     va_list arguments) {
  for (; *format; ++format) {
    bool special = *format == '%';
    format += special;
    if (!special || *format == '%')
      ep_text_append(text, format, 1);
    else if (*format == 's')
      ep_text_add(text, va_arg(arguments, const char *));
    else
      ep_text_decimal(text, va_arg(arguments, unsigned));
  }
}

void ep_text_format(struct ep_text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  ep_text_vformat(text, format, arguments);
  va_end(arguments);
}

size_t ep_folder_length(const char *path) {
  size_t length = strlen(path);
  while (length && !ep_is_separator(path[length - 1]))
    --length;
  return length;
}
