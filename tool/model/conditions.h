// What the tokens around a position say of the conditions there. The mapping
// has where a condition is, but not where its `if` is. Each text is one from
// read_bare_code.

#ifndef EVERPROF_MODEL_CONDITIONS_H
#define EVERPROF_MODEL_CONDITIONS_H

#include "model.h"

/// Whether the name at `use`, with its arguments, is all of the condition of an
/// `if`, a loop, a switch or a `?:`, or is an operand of `&&` or `||`.
bool is_used_as_condition(const struct text *code, struct ep_position use);

/// Whether the name at `use` has arguments with such a statement or `?:`.
bool has_branch_in_arguments(const struct text *code, struct ep_position use);

bool is_one_word(const struct text *code, struct range range);

/// Whether `&&` or `||` comes next, after any closing brackets.
bool precedes_logical_operator(const struct text *code, struct ep_position end);

/// The name at `use` with its arguments, from the `text` that `code` was made
/// of.
struct bytes text_of_use(const struct text *code, const struct text *text,
                         struct ep_position use);

/// `lines` has a number for each of the source's branches. That of a `case` or
/// a `default` becomes the line of its `switch`, if the source can be read.
void move_cases_to_switches(const struct source *source, uint32_t *lines);

#endif
