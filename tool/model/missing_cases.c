#include "missing_cases.h"

static char letter_for(bool value) { return value ? 'T' : 'F'; }

/// Where a way through the conditions is to lead: to one of them, or to a
/// result.
struct goal {
  size_t condition;
  bool result;
};

/// A constant has the value that it has been seen with, if any.
static bool is_allowed(const struct decision *decision, size_t index,
                       bool value, const char *partner) {
  bool has_had_it = false, has_had_other = false;
  for (size_t i = 0; decision->conditions.items[index].is_constant &&
                     i < decision->vectors.count;
       ++i) {
    has_had_it |= decision->vectors.items[i][index + 1] == letter_for(value);
    has_had_other |=
        decision->vectors.items[i][index + 1] == letter_for(!value);
  }
  return (has_had_it || !has_had_other) &&
         (!partner || partner[index + 1] != letter_for(!value));
}

/// Fills in a way to the goal from the condition `from`, and gives no condition
/// another value than `partner` has. `from` is 1 more than its index.
static bool find_way(const struct decision *decision, uint32_t from,
                     struct goal goal, const char *partner, char *vector) {
  // For each condition, the value with which it leads to the goal, or 0.
  char *choices = allocate(decision->conditions.count + 1);
  for (size_t i = decision->conditions.count; i--;)
    for (int round = 0; round < 2 && !choices[i + 1]; ++round) {
      bool value = goal.result != round;
      uint32_t next = decision->conditions.items[i].next[value];
      bool leads = goal.condition ? next == goal.condition || choices[next]
                   : next         ? choices[next]
                                  : value == goal.result;
      if (leads && is_allowed(decision, i, value, partner))
        choices[i + 1] = letter_for(value);
    }
  bool is_found = from == goal.condition || choices[from];
  for (uint32_t at = from; is_found && at && at != goal.condition;
       at = decision->conditions.items[at - 1].next[choices[at] == 'T'])
    vector[at] = choices[at];
  free(choices);
  return is_found;
}

/// Gives the condition that value, and finds a way on to the same result.
static bool finish_vector(const struct decision *decision, size_t index,
                          bool value, const char *partner, char *vector) {
  memset(vector + index + 1, '-', decision->conditions.count - index);
  vector[0] = vector[index + 1] = letter_for(value);
  uint32_t next = decision->conditions.items[index].next[value];
  return !next ||
         find_way(decision, next, (struct goal){0, value}, partner, vector);
}

/// Null if there is no vector that differs from this one in just that condition
/// and in its result.
static char *find_partner(const struct decision *decision, size_t index,
                          const char *vector) {
  char *partner = g_strdup(vector);
  if (vector[index + 1] == vector[0] &&
      finish_vector(decision, index, vector[0] == 'F', vector, partner))
    return partner;
  g_free(partner);
  return NULL;
}

struct missing_cases find_missing_cases(const struct decision *decision,
                                        size_t condition) {
  const uint32_t *first = decision->conditions.items->next;
  if (!first[0] && !first[1])
    return (struct missing_cases){0};
  for (size_t i = 0; i < decision->vectors.count; ++i) {
    char *partner =
        find_partner(decision, condition, decision->vectors.items[i]);
    if (partner)
      return (struct missing_cases){{partner, NULL}, i};
  }
  char *vector = g_strnfill(decision->conditions.count + 1, '-'),
       *partner = NULL;
  if (find_way(decision, 1, (struct goal){condition + 1, true}, NULL, vector) &&
      finish_vector(decision, condition, true, NULL, vector))
    partner = find_partner(decision, condition, vector);
  if (!partner)
    g_clear_pointer(&vector, g_free);
  return (struct missing_cases){{vector, partner}, 0};
}
