// Reads the statements in the arguments of a macro, for arguments.h.

#ifndef EVERPROF_LINES_STATEMENTS_H
#define EVERPROF_LINES_STATEMENTS_H

#include "function.h"
#include "ir/tokens.h"

struct ep_bracketed_token {
  struct ep_token token;
  size_t partner; ///< For an opening bracket, the closing one. Else itself.
};

/// The tokens of a macro's use, from its opening parenthesis to its closing
/// one.
struct ep_invocation {
  const struct ep_text *text;
  EP_LIST(struct ep_bracketed_token) tokens;
};

struct ep_token_span {
  size_t start, end;
};

typedef EP_LIST(struct ep_token_span) ep_token_spans;
typedef EP_LIST(uint32_t) ep_counter_list;

/// It has no tokens if it is all on one line, is very long or has a directive
/// in it. The caller frees the items, here and below.
struct ep_invocation ep_read_invocation(const struct ep_text *text,
                                        struct ep_position name);

/// The bodies of all its lambdas.
ep_token_spans ep_find_lambdas(const struct ep_invocation *invocation);
/// Those of its arguments that have statements in them.
ep_token_spans ep_find_arguments(const struct ep_invocation *invocation);

struct ep_tally {
  size_t counters; ///< How many tokens get a counter.
  size_t macros;   ///< How many look like a macro, which may hide more.
};

struct ep_tally ep_tally_tokens(const struct ep_invocation *invocation,
                                struct ep_token_span span);

struct ep_placement {
  const struct ep_function *function;
  ep_counter_list counters; ///< Those of the statements, in order.
  uint64_t count;           ///< Of the first statement, in the simulation.
  ep_anchor_list *anchors;
  struct ep_position *counter_positions;
};

void ep_place_statements(const struct ep_invocation *invocation,
                         struct ep_token_span span,
                         struct ep_placement placement);

#endif
