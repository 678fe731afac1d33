#include "statements.h"

#include "base/base.h"
#include "calls.h"

#include <stdio.h>

struct ep_invocation ep_read_invocation(const struct ep_text *text,
                                        struct ep_position name) {
  enum { MAX_TOKENS = 20000 };
  struct ep_invocation self = {.text = text};
  EP_LIST(size_t) open = {0};
  struct ep_token it = ep_token_after(text, ep_token_at(text, name));
  for (; (open.count || (!self.tokens.count && ep_token_is(it, "("))) &&
         it.length && *it.start != '#' && self.tokens.count < MAX_TOKENS;
       it = ep_token_after(text, it)) {
    size_t index = self.tokens.count;
    EP_APPEND(self.tokens, (struct ep_bracketed_token){it, index});
    if (ep_token_is(it, "( [ {"))
      EP_APPEND(open, index);
    else if (ep_token_is(it, ") ] }") && open.count)
      self.tokens.items[open.items[--open.count]].partner = index;
  }
  if (open.count ||
      (self.tokens.count &&
       self.tokens.items[self.tokens.count - 1].token.position.line ==
           name.line))
    self.tokens.count = 0;
  free(open.items);
  return self;
}

static bool is(const struct ep_invocation *self, size_t index,
               const char *choices) {
  return index < self->tokens.count &&
         ep_token_is(self->tokens.items[index].token, choices);
}

static size_t after(const struct ep_invocation *self, size_t index) {
  return index < self->tokens.count ? self->tokens.items[index].partner + 1
                                    : index;
}

/// The opening brace of a lambda that starts at `index`, or else 0.
static size_t body_of_lambda(const struct ep_invocation *self, size_t index) {
  struct ep_token brace =
      ep_body_of_lambda_after(self->text, self->tokens.items[index - 1].token);
  while (brace.length && index < self->tokens.count &&
         self->tokens.items[index].token.start != brace.start)
    ++index;
  return brace.length && index < self->tokens.count ? index : 0;
}

ep_token_spans ep_find_lambdas(const struct ep_invocation *invocation) {
  ep_token_spans bodies = {0};
  for (size_t i = 1, brace; i < invocation->tokens.count; ++i)
    if ((brace = body_of_lambda(invocation, i)))
      EP_APPEND(bodies,
                (struct ep_token_span){brace, after(invocation, brace)});
  return bodies;
}

ep_token_spans ep_find_arguments(const struct ep_invocation *invocation) {
  ep_token_spans arguments = {0};
  bool has_statement = false;
  for (size_t i = 1, start = 1; i < invocation->tokens.count;
       i = after(invocation, i)) {
    has_statement |= is(invocation, i, "; if for while switch try") ||
                     (i == start && is(invocation, i, "{"));
    // Later commas belong to the statements, as for `...`.
    if (i + 1 == invocation->tokens.count ||
        (is(invocation, i, ",") &&
         (!has_statement || is(invocation, i - 1, "; }")))) {
      if (has_statement)
        EP_APPEND(arguments, (struct ep_token_span){start, i});
      start = i + 1;
      has_statement = false;
    }
  }
  return arguments;
}

/// A count is what clang's expression would come to in the simulation. While it
/// only tallies, the reader has no function.
struct reader {
  const struct ep_invocation *text;
  size_t at, end;
  struct ep_placement placement;
  struct ep_tally seen, total;
  uint32_t latest;            ///< The stretch of the latest statement.
  uint32_t passed_calls;      ///< A bit for each stretch from there on.
  bool has_stopped;           ///< The statement has a call that never returns.
  uint64_t breaks, continues; ///< Out of the innermost loop or switch.
};

/// Macros may have counters of their own. Between the first and the last of
/// them, there is no telling which counter is next.
static bool is_lost(const struct reader *self) {
  return !self->placement.function ||
         (self->total.counters < self->placement.counters.count &&
          self->seen.macros && self->seen.macros < self->total.macros);
}

static size_t next_counter(const struct reader *self) {
  return self->seen.counters +
         (self->seen.macros
              ? self->placement.counters.count - self->total.counters
              : 0);
}

/// Returns the count of the counter that the token at `index` stands for.
static uint64_t take_counter(struct reader *self, size_t index) {
  size_t next = next_counter(self);
  ++self->seen.counters;
  if (is_lost(self) || next >= self->placement.counters.count)
    return ep_hash(index, 0);
  uint32_t counter = self->placement.counters.items[next];
  self->placement.counter_positions[counter] =
      self->text->tokens.items[index].token.position;
  return self->placement.function->simulation.of_counters[counter];
}

/// Moves past the code of the counters from `first` up to the next.
static void pass_counters(struct reader *self, size_t first) {
  for (size_t i = first; !is_lost(self) && i < next_counter(self); ++i) {
    uint32_t counted = ep_counted_by(
        self->placement.function->graph,
        (struct ep_count){EP_COUNTER, self->placement.counters.items[i]});
    if (counted != EP_NONE && counted > self->latest)
      self->latest = counted;
  }
}

/// Moves past the first call of a function of that name, from stretch `it` on,
/// that the statement has not had yet.
static void pass_call(struct reader *self, struct ep_token name, uint32_t it) {
  const struct ep_function *function = self->placement.function;
  char mangled[128];
  int digits = snprintf(mangled, sizeof mangled, "%zu%.*s", name.length,
                        (int)name.length, name.start) -
               (int)name.length;
  uint64_t count = function->simulation.of_stretches[it];
  for (uint32_t bit = 1; bit && it != EP_NONE; bit <<= 1) {
    const char *callee =
        ep_callee_name(function->stretches.sites.items[it].last);
    bool is_dead_end = ep_stretch_at(function->graph, it)->next == EP_NONE;
    it = ep_first_with_count(&function->simulation, count, it + 1, EP_NONE);
    if (!(self->passed_calls & bit) &&
        (strstr(callee, mangled) || !strcmp(callee, mangled + digits))) {
      self->passed_calls |= bit;
      self->has_stopped |= is_dead_end;
      self->latest = it != EP_NONE && it > self->latest ? it : self->latest;
      return;
    }
  }
}

static void add_anchor(struct reader *self, size_t index, uint64_t count) {
  const struct ep_function *function = self->placement.function;
  uint32_t stretch = is_lost(self)
                         ? EP_NONE
                         : ep_first_with_count(&function->simulation, count,
                                               self->latest, EP_NONE);
  if (stretch == EP_NONE)
    return;
  self->latest = stretch;
  EP_APPEND(*self->placement.anchors,
            (struct ep_anchor){{function->locator.source,
                                self->text->tokens.items[index].token.position},
                               stretch});
}

static bool looks_like_macro(struct ep_token name) {
  return strspn(name.start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
             name.length ||
         ep_token_is(name, "assert");
}

static void read_expression(struct reader *self, size_t end) {
  const struct ep_invocation *text = self->text;
  bool is_conditional = false;
  self->passed_calls = 0;
  self->has_stopped = false;
  for (uint32_t first = self->latest; self->at < end; ++self->at) {
    size_t brace = body_of_lambda(text, self->at);
    struct ep_token it = text->tokens.items[self->at].token;
    if (brace) {
      self->at = after(text, brace) - 1;
    } else if (ep_token_is(it, "? && || and or") &&
               !is(text, self->at - 1, "auto")) {
      take_counter(self, self->at);
      pass_counters(self, next_counter(self) - 1);
      is_conditional = true;
    } else if (ep_is_word(it) && is(text, self->at + 1, "(")) {
      if (looks_like_macro(it) && ++self->seen.macros == self->total.macros)
        pass_counters(self, 0);
      else if (!is_lost(self) && !is_conditional)
        pass_call(self, it, first);
    }
  }
}

/// Reads a keyword and the parentheses after it.
static void read_heading(struct reader *self, uint64_t count) {
  if (is(self->text, self->at + 1, "constexpr"))
    ++self->at;
  else
    add_anchor(self, self->at, count);
  read_expression(self, after(self->text, ++self->at));
}

/// A macro that checks something may leave by one of its counters, which start
/// at `first`.
static uint64_t count_after_macro(const struct reader *self, uint64_t count,
                                  size_t first) {
  const struct ep_simulation *simulation =
      &self->placement.function->simulation;
  uint64_t rest = count;
  for (size_t i = next_counter(self);
       ep_first_with_count(simulation, rest, self->latest, EP_NONE) ==
       EP_NONE;) {
    if (i-- <= first)
      return count;
    rest = count - simulation->of_counters[self->placement.counters.items[i]];
  }
  return rest;
}

static uint64_t read_simple_statement(struct reader *self, uint64_t count) {
  size_t start = self->at, end = start;
  bool has_code =
      is(self->text, start, "break continue goto return co_return throw");
  uint64_t count_after = has_code ? 0 : count;
  self->breaks += is(self->text, start, "break") ? count : 0;
  self->continues += is(self->text, start, "continue") ? count : 0;
  for (; end < self->end && !is(self->text, end, "; }");
       end = after(self->text, end))
    has_code |= is(self->text, end, "= ( { ++ --") ||
                (is(self->text, end, "<") && is(self->text, end + 1, "<"));
  if (!is(self->text, start,
          "using typedef static_assert constexpr struct class union enum")) {
    if (has_code)
      add_anchor(self, start, count);
    size_t first = next_counter(self), macros = self->seen.macros;
    read_expression(self, end);
    if (self->has_stopped)
      count_after = 0;
    else if (count_after && self->seen.macros > macros && !is_lost(self))
      count_after = count_after_macro(self, count, first);
  }
  self->at = end + (end == start || is(self->text, end, ";"));
  return count_after;
}

static uint64_t read_statement(struct reader *self, uint64_t count);

static uint64_t read_loop(struct reader *self, uint64_t count) {
  uint64_t breaks = self->breaks, continues = self->continues;
  self->breaks = self->continues = 0;
  size_t keyword = self->at;
  uint64_t rounds = take_counter(self, keyword), tests;
  if (is(self->text, keyword, "do")) {
    ++self->at;
    tests = read_statement(self, count + rounds) + self->continues;
    read_heading(self, tests);
    ++self->at;
  } else {
    read_heading(self, count);
    uint32_t before = self->latest, body_end;
    tests = count + read_statement(self, rounds) + self->continues;
    body_end = self->latest;
    self->latest = before;
    add_anchor(self, keyword, tests);
    self->latest = body_end;
  }
  count = tests - rounds + self->breaks;
  self->breaks = breaks;
  self->continues = continues;
  return count;
}

/// Returns how often the statement is left at its end.
static uint64_t read_statement(struct reader *self, uint64_t count) {
  const struct ep_invocation *text = self->text;
  size_t start = self->at;
  if (start >= self->end || is(text, start, "}"))
    return count;
  if (is(text, start, "{")) {
    for (++self->at;
         self->at + 1 < after(text, start) && !is(text, self->at, "}");)
      count = read_statement(self, count);
    self->at = after(text, start);
    return count;
  }
  if (is(text, start, "for while do"))
    return read_loop(self, count);
  bool is_label = is(text, start + 1, ":") || is(text, start, "case");
  if (!is_label && !is(text, start, "if switch try catch"))
    return read_simple_statement(self, count);

  uint64_t own = take_counter(self, start);
  if (is_label) {
    while (self->at + 1 < self->end && !is(text, self->at, ":"))
      ++self->at;
    ++self->at;
    return read_statement(self,
                          own + (is(text, start, "case default") ? count : 0));
  }
  if (is(text, start, "try catch")) {
    self->at = is(text, start, "try") ? start + 1 : after(text, start + 1);
    read_statement(self, is(text, start, "try") ? count : own);
    while (is(text, start, "try") && is(text, self->at, "catch"))
      read_statement(self, 0);
    return own;
  }
  read_heading(self, count);
  if (is(text, start, "switch")) {
    uint64_t breaks = self->breaks;
    read_statement(self, 0);
    self->breaks = breaks;
    return own;
  }
  uint64_t after_then = read_statement(self, own);
  if (!is(text, self->at, "else"))
    return after_then + count - own;
  ++self->at;
  return after_then + read_statement(self, count - own);
}

static struct ep_tally read_all(struct reader self) {
  for (uint64_t count = self.placement.count;
       self.at < self.end && !is(self.text, self.at, "}");)
    count = read_statement(&self, count);
  return self.seen;
}

struct ep_tally ep_tally_tokens(const struct ep_invocation *invocation,
                                struct ep_token_span span) {
  return read_all((struct reader){invocation, span.start, .end = span.end});
}

void ep_place_statements(const struct ep_invocation *invocation,
                         struct ep_token_span span,
                         struct ep_placement placement) {
  // The argument's code does not come before that of its macro.
  struct ep_position name = invocation->tokens.items->token.position;
  const struct ep_anchors *anchors = &placement.function->anchors;
  uint32_t first =
      ep_anchors_between(anchors, (struct ep_position){name.line, 0}, name)
          .first;
  read_all((struct reader){
      invocation, span.start, span.end, placement,
      .total = ep_tally_tokens(invocation, span),
      .latest = first == EP_NONE ? 0 : anchors->all.items[first].stretch});
}
