// What one AArch64 instruction does with x16, and where control goes next.

#ifndef EVERPROF_BOLT_INSTRUCTION_H
#define EVERPROF_BOLT_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

enum flow {
  FLOW_NEXT,     ///< To the next instruction.
  FLOW_BRANCH,   ///< To the next, or by `distance`.
  FLOW_JUMP,     ///< By `distance`.
  FLOW_INDIRECT, ///< To an address in a register.
  FLOW_END,      ///< A call, return or trap, after which x16 may hold anything.
  FLOW_UNKNOWN,  ///< It is no instruction.
};

struct instruction {
  enum flow flow;
  int32_t distance; ///< In instructions.
  bool reads, writes;
};

/// Whether it has 16 in one of the four places where a register can be.
static inline bool may_name_x16(uint32_t word) {
  return (word & 31) == 16 || (word >> 5 & 31) == 16 ||
         (word >> 10 & 31) == 16 || (word >> 16 & 31) == 16;
}

struct instruction decode(uint32_t word);

/// The calling convention lets any call overwrite x16, except that which finds
/// a thread-local variable. That is the last of these three words.
bool is_tls_call(uint32_t load, uint32_t add, uint32_t call);

#endif
