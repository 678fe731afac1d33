#include "evaluate.h"

struct ep_operands {
  uint64_t left, right;
  enum { UNSEEN, WAITING, KNOWN } state;
};

uint64_t ep_value_of(const struct ep_evaluation *evaluation,
                     struct ep_count count) {
  if (!ep_is_expression(count))
    return count.kind == EP_COUNTER && count.index < evaluation->counter_count
               ? evaluation->counters[count.index]
               : 0;
  struct ep_operands operands = evaluation->operands[count.index];
  return count.kind == EP_ADD ? operands.left + operands.right
                              : operands.left - operands.right;
}

static bool is_known(const struct ep_evaluation *evaluation,
                     struct ep_count count) {
  return !ep_is_expression(count) ||
         evaluation->operands[count.index].state == KNOWN;
}

/// `stack` has room for all the expressions.
static bool evaluate_from(struct ep_evaluation *evaluation,
                          const struct ep_mapping *mapping, uint32_t *stack) {
  for (size_t depth = 1; depth;) {
    uint32_t top = stack[depth - 1];
    struct ep_expression it = mapping->expressions.items[top];
    struct ep_count needed = is_known(evaluation, it.left) ? it.right : it.left;
    if (is_known(evaluation, needed)) {
      evaluation->operands[top] =
          (struct ep_operands){ep_value_of(evaluation, it.left),
                               ep_value_of(evaluation, it.right), KNOWN};
      --depth;
      continue;
    }
    evaluation->operands[top].state = WAITING;
    if (evaluation->operands[needed.index].state == WAITING)
      return false;
    stack[depth++] = needed.index;
  }
  return true;
}

bool ep_evaluate(const struct ep_mapping *mapping, const uint64_t *counters,
                 size_t counter_count, struct ep_evaluation *evaluation) {
  size_t count = mapping->expressions.count;
  *evaluation =
      (struct ep_evaluation){counters, counter_count,
                             ep_allocate(count, sizeof *evaluation->operands)};
  uint32_t *stack = ep_allocate(count, sizeof *stack);
  bool is_sound = true;
  for (uint32_t i = 0; is_sound && i < count; ++i) {
    stack[0] = i;
    is_sound = evaluate_from(evaluation, mapping, stack);
  }
  free(stack);
  return is_sound;
}

void ep_free_evaluation(struct ep_evaluation *evaluation) {
  free(evaluation->operands);
}
