// A binary's instructions, numbered from 0 across its segments, and the
// functions that they belong to.

#ifndef EVERPROF_BOLT_CODE_H
#define EVERPROF_BOLT_CODE_H

#include "binary/linkage.h"

#define NOWHERE UINT32_MAX

/// BOLT splits a function into fragments, each with a symbol of its own.
struct function {
  const char *name;
  bool is_local;
  bool reads_x16; ///< Other than in a stub; for liveness.c to work out.
};

struct fragment {
  uint32_t start;
  bool is_entry; ///< Not a part that has been split off.
  struct function *function;
};

struct code {
  EP_LIST(struct segment) segments;
  uint32_t count;
  EP_LIST(struct fragment) fragments; ///< In order.
};

/// Fails if there is more than can be numbered.
bool read_code(const struct object *object, struct code *code);

uint32_t word_at(const struct code *code, uint32_t index);
uint64_t address_of(const struct code *code, uint32_t index);
/// NOWHERE if there is no instruction at that address.
uint32_t index_of(const struct code *code, uint64_t address);

/// Null if no symbol comes at or before the instruction.
const struct fragment *fragment_at(const struct code *code, uint32_t index);

#endif
