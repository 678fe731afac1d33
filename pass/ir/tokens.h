// Splits C or C++ source into tokens, well enough to find its keywords and
// brackets. Comments are passed over. Directives and macros are not expanded.

#ifndef EVERPROF_IR_TOKENS_H
#define EVERPROF_IR_TOKENS_H

#include "sources.h"

/// A word, a number, a literal, `::`, `&&`, `||`, `++`, `--`, or else one
/// character. At the end of the text, its length is 0.
struct ep_token {
  const char *start;
  size_t length;
  struct ep_position position;
};

/// The first that starts at `position` or later.
struct ep_token ep_token_at(const struct ep_text *text,
                            struct ep_position position);
struct ep_token ep_token_after(const struct ep_text *text,
                               struct ep_token token);

/// If a lambda starts after `token`, the brace that opens its body. Else a
/// token of no length.
struct ep_token ep_body_of_lambda_after(const struct ep_text *text,
                                        struct ep_token token);

bool ep_is_word(struct ep_token token);

/// Whether the token is one of `choices`, which have spaces between them.
bool ep_token_is(struct ep_token token, const char *choices);

#endif
