#include "test_vectors.h"

/// LLVM's limit.
#define MOST_WAYS INT32_MAX

/// An edge that ends the decision.
struct ending {
  uint64_t ways;
  uint32_t rank, id, value;
};

typedef EP_LIST(struct ending) endings;

static int by_ways(const void *left, const void *right) {
  const struct ending *a = left, *b = right;
  return a->ways != b->ways ? EP_COMPARE(b->ways, a->ways)
                            : EP_COMPARE(a->rank, b->rank);
}

/// Visits each condition after all that lead to it. `waiting` has the number of
/// edges into each.
static bool number_ways(struct diagram *diagram, uint32_t *waiting,
                        endings *ends) {
  size_t queued = !waiting[0];
  diagram->nodes[0].ways = 1;
  for (size_t i = 0; i < queued; ++i) {
    struct node *node = &diagram->nodes[diagram->order[i]];
    if (node->ways > MOST_WAYS)
      return false;
    for (uint32_t value = 0; value < 2; ++value) {
      uint32_t next = node->next[value];
      if (next == EP_NONE) {
        struct ending end = {node->ways, (uint32_t)ends->count,
                             diagram->order[i], value};
        EP_APPEND(*ends, end);
        continue;
      }
      node->offsets[value] = diagram->nodes[next].ways;
      diagram->nodes[next].ways += node->ways;
      if (!--waiting[next])
        diagram->order[queued++] = next;
    }
  }
  return queued == diagram->count;
}

bool make_diagram(struct diagram *diagram,
                  const struct ep_region *const *conditions, size_t count) {
  *diagram = (struct diagram){count, allocate(count * sizeof *diagram->order),
                              allocate(count * sizeof *diagram->nodes), 0};
  uint32_t *waiting = allocate(count * sizeof *waiting);
  bool is_sound = count;
  for (size_t id = 0; is_sound && id < count; ++id)
    for (int value = 0; is_sound && value < 2; ++value) {
      is_sound = conditions[id] && conditions[id]->mcdc[2 - value] <= count;
      // In the mapping, IDs count from 1.
      uint32_t next = is_sound ? conditions[id]->mcdc[2 - value] - 1 : EP_NONE;
      diagram->nodes[id].next[value] = next;
      if (next != EP_NONE)
        ++waiting[next];
    }

  endings ends = {0};
  is_sound = is_sound && number_ways(diagram, waiting, &ends);
  EP_SORT(ends, by_ways);
  for (size_t i = 0; i < ends.count; ++i) {
    const struct ending *end = &ends.items[i];
    diagram->nodes[end->id].offsets[end->value] = diagram->ways;
    diagram->ways += end->ways;
  }
  free(ends.items);
  free(waiting);
  return is_sound;
}

static char *blank_vector(const struct diagram *diagram) {
  return memset(allocate(diagram->count + 2), '-', diagram->count + 1);
}

/// Follows the way backwards from its end.
static char *vector_by_offsets(const struct diagram *diagram, uint64_t number) {
  char *vector = blank_vector(diagram);
  uint32_t after = EP_NONE;
  for (size_t i = diagram->count; i--;) {
    const struct node *node = &diagram->nodes[diagram->order[i]];
    for (int value = 0; value < 2; ++value) {
      if (node->next[value] != after ||
          number - node->offsets[value] >= node->ways)
        continue;
      vector[1 + i] = value ? 'T' : 'F';
      if (after == EP_NONE)
        vector[0] = vector[1 + i];
      number -= node->offsets[value];
      after = diagram->order[i];
    }
  }
  return vector;
}

static char *vector_by_bits(const struct diagram *diagram, uint64_t number) {
  char *vector = blank_vector(diagram);
  uint32_t id = 0;
  for (size_t i = 0; i < diagram->count; ++i) {
    if (diagram->order[i] != id)
      continue;
    bool value = number >> id & 1;
    vector[0] = vector[1 + i] = value ? 'T' : 'F';
    id = diagram->nodes[id].next[value];
  }
  return vector;
}

bool read_test_vectors(const struct diagram *diagram, uint32_t index,
                       struct function_evidence evidence,
                       struct decision *decision) {
  enum { MOST_OLD_CONDITIONS = 6 };
  bool is_old = evidence.has_old_bitmaps;
  if (is_old && diagram->count > MOST_OLD_CONDITIONS)
    return false;
  // The index is of the first byte in LLVM 18, and later of the bit past the
  // last.
  uint64_t bits = is_old ? 1U << diagram->count : diagram->ways;
  uint64_t first = is_old ? UINT64_C(8) * index : index - bits;
  if (!fits(first, bits, UINT64_C(8) * evidence.counts->bitmap_size))
    return false;
  for (uint64_t i = 0; i < bits; ++i)
    if (evidence.counts->bitmap[(first + i) / 8] >> (first + i) % 8 & 1)
      EP_APPEND(decision->vectors, is_old ? vector_by_bits(diagram, i)
                                          : vector_by_offsets(diagram, i));
  return true;
}

void free_diagram(struct diagram *diagram) {
  free(diagram->order);
  free(diagram->nodes);
}
