#include "tokens.h"

#include "edit.h"

#include <ctype.h>

static bool is_word_character(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80;
}

/// These return the end of the text if what they look for is not there.
static const char *after(const char *at, const char *wanted) {
  const char *found = strstr(at, wanted);
  return found ? found + strlen(wanted) : at + strlen(at);
}

static const char *after_literal(const char *at) {
  char quote = *at++;
  for (; *at && *at != quote && *at != '\n'; ++at)
    at += *at == '\\' && at[1];
  return at + (*at == quote);
}

static const char *after_raw_string(const char *quote) {
  char ending[20] = ")";
  size_t length = strcspn(quote + 1, "(");
  if (length > sizeof ending - 3)
    return after_literal(quote);
  memcpy(ending + 1, quote + 1, length);
  ending[length + 1] = '"';
  return after(quote + 1 + length, ending);
}

static const char *after_token(const char *start) {
  const char *at = start;
  bool is_number = isdigit((unsigned char)*at);
  while (is_word_character(*at) || (is_number && *at == '\''))
    ++at;
  if (at != start)
    return at[-1] == 'R' && *at == '"' ? after_raw_string(at) : at;
  if (*at == '"' || *at == '\'')
    return after_literal(at);
  return !*at ? at : at + 1 + (at[1] == *at && strchr(":&|+-", *at));
}

/// `line` is that of `at`, or an earlier one.
static struct ep_token next_token(const struct ep_text *text, const char *at,
                                  uint32_t line) {
  for (;;)
    if (isspace((unsigned char)*at) || *at == '\\')
      ++at;
    else if (ep_starts_with(at, "//"))
      at += strcspn(at, "\r\n");
    else if (ep_starts_with(at, "/*"))
      at = after(at + 2, "*/");
    else
      break;
  if (!*at)
    return (struct ep_token){at, 0, {line, 0}};
  size_t offset = (size_t)(at - text->bytes);
  while (text->line_starts.items[line] <= offset)
    ++line;
  return (struct ep_token){
      at,
      (size_t)(after_token(at) - at),
      {line, (uint32_t)(offset - text->line_starts.items[line - 1] + 1)}};
}

struct ep_token ep_token_at(const struct ep_text *text,
                            struct ep_position position) {
  return next_token(text, ep_text_at(text, position), position.line);
}

struct ep_token ep_token_after(const struct ep_text *text,
                               struct ep_token token) {
  return next_token(text, token.start + token.length, token.position.line);
}

struct ep_token ep_body_of_lambda_after(const struct ep_text *text,
                                        struct ep_token token) {
  struct ep_token it = ep_token_after(text, token), none = {.start = ""};
  if (!ep_token_is(it, "[") || ep_token_is(token, ") ] [ &") ||
      (ep_is_word(token) && !ep_token_is(token, "return")) ||
      ep_token_is(ep_token_after(text, it), "["))
    return none;
  for (int depth = 0; it.length && (depth || !ep_token_is(it, "{ ; ) } = :"));
       it = ep_token_after(text, it))
    depth += ep_token_is(it, "( [") - ep_token_is(it, ") ]");
  return ep_token_is(it, "{") ? it : none;
}

bool ep_is_word(struct ep_token token) {
  return is_word_character(*token.start) &&
         !isdigit((unsigned char)*token.start);
}

bool ep_token_is(struct ep_token token, const char *choices) {
  for (size_t length; *choices; choices += length + (choices[length] != 0)) {
    length = strcspn(choices, " ");
    if (length == token.length && !memcmp(choices, token.start, length))
      return true;
  }
  return false;
}
