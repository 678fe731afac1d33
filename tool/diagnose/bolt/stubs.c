// A stub is one of these, and then "br x16":
//
//   adrp x16, page         movz x16, #a, lsl #48      adr x16, target
//   add  x16, x16, #low    movk x16, #b, lsl #32
//                          ...
//
// A PLT entry loads from memory, and branches to x17.

#include "stubs.h"

#define BR_X16 UINT32_C(0xd61f0200)

enum { MAX_LENGTH = 4 };

// Each of these has x16 for its registers.
static bool is_adr_or_adrp(uint32_t word) {
  return (word & 0x1f00001f) == 0x10000010;
}
static bool is_add(uint32_t word) { return (word & 0xffc003ff) == 0x91000210; }
static bool is_movz(uint32_t word) { return (word & 0xff80001f) == 0xd2800010; }
static bool is_movk(uint32_t word) { return (word & 0xff80001f) == 0xf2800010; }

/// What x16 holds after one such instruction.
static uint64_t execute_on(uint64_t x16, uint32_t word, uint64_t address) {
  if (is_add(word))
    return x16 + (word >> 10 & 0xfff);
  if (is_adr_or_adrp(word)) {
    uint64_t field = (word >> 5 & 0x7ffff) << 2 | (word >> 29 & 3);
    uint64_t distance = (field ^ 0x100000) - 0x100000;
    return word >> 31 ? (address & ~UINT64_C(0xfff)) + (distance << 12)
                      : address + distance;
  }
  unsigned shift = 16 * (word >> 21 & 3);
  uint64_t kept = is_movk(word) ? x16 & ~(UINT64_C(0xffff) << shift) : 0;
  return kept | (uint64_t)(word >> 5 & 0xffff) << shift;
}

static bool match_stub(const struct code *code, struct stub *stub) {
  uint32_t word;
  stub->start = stub->end;
  do
    word = word_at(code, --stub->start);
  while ((is_add(word) || is_movk(word)) &&
         stub->end - stub->start < MAX_LENGTH);
  if (!is_adr_or_adrp(word) && !is_movz(word))
    return false;
  for (uint32_t i = stub->start; i < stub->end; ++i)
    stub->target =
        execute_on(stub->target, word_at(code, i), address_of(code, i));
  return true;
}

stubs find_stubs(const struct code *code) {
  stubs found = {0};
  for (uint32_t i = 0; i < code->count; ++i) {
    struct stub stub = {.end = i};
    if (word_at(code, i) == BR_X16 && match_stub(code, &stub))
      EP_APPEND(found, stub);
  }
  return found;
}
