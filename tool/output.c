#include "output.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

bool wants_json(const char *value) {
  return choose("--format", value, (const char *[]){"text", "json", NULL});
}

bool read_format_option(int argc, char **argv, const char *usage) {
  static const struct option options[] = {
      {"format", required_argument, NULL, 'f'},
      {"help", no_argument, NULL, 'h'},
      {0}};
  bool json = false;
  while (next_option(argc, argv, ":h", options, usage))
    json = wants_json(optarg);
  return json;
}

void make_printable(char *text) {
  for (; *text; ++text)
    if ((unsigned char)*text < ' ' || *text == '\x7f')
      *text = '?';
}

void say(const char *format, ...) {
  char line[16384];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  make_printable(line);
  end_progress();
  puts(line);
}

static unsigned json_depth;
static bool json_has_value;

/// The length of the valid UTF-8 character at `text`, or 0.
static int character_length(const unsigned char *text) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  if (*text < 0x80)
    return 1;
  int length = *text >= 0xf8   ? 0
               : *text >= 0xf0 ? 4
               : *text >= 0xe0 ? 3
               : *text >= 0xc0 ? 2
                               : 0;
  uint32_t code = *text & (0x7fU >> length);
  for (int i = 1; i < length; ++i) {
    if ((text[i] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (text[i] & 0x3f);
  }
  return code >= least[length] && code <= 0x10ffff && code >> 11 != 0x1b
             ? length
             : 0;
}

static void put_string(const char *string) {
  putchar('"');
  for (const unsigned char *it = (const void *)string; *it;) {
    int length = character_length(it);
    if (!length || *it < ' ')
      printf("\\u%04x", length ? *it : 0xfffd);
    else
      printf("%s%.*s", *it == '"' || *it == '\\' ? "\\" : "", length, it);
    it += length ? length : 1;
  }
  putchar('"');
}

static void begin_value(const char *key) {
  if (json_has_value)
    fputs(", ", stdout);
  if (key)
    printf("\"%s\": ", key);
  json_has_value = true;
}

void json_open(const char *key, char bracket) {
  begin_value(key);
  putchar(bracket);
  json_has_value = false;
  ++json_depth;
}

void json_close(char bracket) {
  putchar(bracket);
  json_has_value = --json_depth;
  if (!json_depth)
    putchar('\n');
}

void json_string(const char *key, const char *value) {
  begin_value(key);
  if (value)
    put_string(value);
  else
    fputs("null", stdout);
}

void json_number(const char *key, uint64_t value) {
  begin_value(key);
  printf("%" PRIu64, value);
}

void json_optional_number(const char *key, uint64_t value) {
  if (value)
    json_number(key, value);
  else
    json_string(key, NULL);
}

void json_strings(const char *key, strings values) {
  json_open(key, '[');
  for (size_t i = 0; i < values.count; ++i)
    json_string(NULL, values.items[i]);
  json_close(']');
}

void json_bool(const char *key, bool value) {
  begin_value(key);
  fputs(value ? "true" : "false", stdout);
}

#define CLEAR_LINE "\r\033[K"

static const char *progress_shown;

void show_progress(const char *what, size_t done, size_t total) {
  enum { NANOSECONDS_A_FRAME = 100000000 };
  static long frame;
  struct timespec now = {0};
  clock_gettime(CLOCK_MONOTONIC, &now);
  long next = now.tv_sec * 10 + now.tv_nsec / NANOSECONDS_A_FRAME;
  if ((what == progress_shown && next == frame) || !isatty(STDERR_FILENO))
    return;
  frame = next;
  progress_shown = what;
  fprintf(stderr, total ? CLEAR_LINE "%s %zu/%zu" : CLEAR_LINE "%s", what, done,
          total);
}

void end_progress(void) {
  if (progress_shown)
    fputs(CLEAR_LINE, stderr);
  progress_shown = NULL;
}

int finish_output(int status) {
  end_progress();
  if (fflush(stdout) || ferror(stdout))
    fail("cannot write to standard output");
  return status;
}
