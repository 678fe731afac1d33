#include "instruction.h"

#include "binary/object.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/// Whether the mnemonic matches an extended shell pattern.
static bool is(const char *mnemonic, const char *pattern) {
  return !fnmatch(pattern, mnemonic, FNM_EXTMATCH);
}

/// A bit for each operand that the instruction writes and does not read.
static unsigned results_of(const char *mnemonic) {
  if (is(mnemonic, "@(st?(l)x[rp]*|st64bv*)"))
    return 1;
  if (is(mnemonic, "@(st*|cm[pn]*|ccm[pn]|tst|cb*|tb?(n)z|br*|blr*|ret*|msr*|"
                   "prf*|sys|dc|ic|at|tlbi*|rmif|setf*|cterm*|wf[ei]t)"))
    return 0;
  // These change a part of their first operand, or add to it.
  if (is(mnemonic, "@(movk|bf[cim]|bfxil|cas*|pac[id]*|aut[id]*|xpac*|?([su]q)@"
                   "(in|de)c[bhwdp])"))
    return 0;
  if (is(mnemonic, "@(ld@(add|clr|eor|set|[su]max|[su]min)*|swp*)"))
    return 2;
  return is(mnemonic, "@(ld?(n|x|ax|iap)p|ldpsw|mrrs)") ? 3 : 1;
}

static enum flow flow_of(const char *mnemonic) {
  return is(mnemonic, "@(b|b.al|b.nv)")                    ? FLOW_JUMP
         : is(mnemonic, "@(b?(c).*|cb*|tb?(n)z)")          ? FLOW_BRANCH
         : is(mnemonic, "br?(a[ab]?(z))")                  ? FLOW_INDIRECT
         : is(mnemonic, "@(bl|blr*|?(e)ret*|brk|hlt|udf)") ? FLOW_END
                                                           : FLOW_NEXT;
}

static struct instruction disassemble(uint32_t word) {
  char text[256], *rest = text;
  if (!llvm_library()->disassemble(word, text, sizeof text))
    return (struct instruction){.flow = FLOW_UNKNOWN};
  rest += strspn(rest, " \t");
  const char *mnemonic = strsep(&rest, " \t");
  struct instruction result = {flow_of(mnemonic),
                               .reads = strstr(mnemonic, "1716")};

  unsigned results = results_of(mnemonic);
  for (const char *operand; (operand = strsep(&rest, ",")); results >>= 1) {
    operand += strspn(operand, " ");
    if (*operand == '[') // All that follows is an address.
      results = 0;
    if (is(operand, "?([[])[xw]16?(])?(!)"))
      *(results & 1 ? &result.writes : &result.reads) = true;
    if (*operand == '#')
      result.distance = (int32_t)(strtoll(operand + 1, NULL, 0) / 4);
  }
  return result;
}

struct instruction decode(uint32_t word) {
  // Most words plainly do not matter. Of the rest, most have been seen before.
  bool may_branch = (word >> 26 & 7) == 5 || word >> 16 == 0;
  if (!may_branch && !may_name_x16(word))
    return (struct instruction){.flow = FLOW_NEXT};
  static struct {
    uint32_t word;
    bool is_set;
    struct instruction instruction;
  } cache[1 << 18];
  __auto_type entry = &cache[word * UINT32_C(0x9e3779b1) >> 14];
  if (!entry->is_set || entry->word != word)
    *entry = (__typeof__(*entry)){word, true, disassemble(word)};
  return entry->instruction;
}

bool is_tls_call(uint32_t load, uint32_t add, uint32_t call) {
  // ldr xN, [x0, #offset]; add x0, x0, #offset; blr xN
  return (call & 0xfffffc1f) == 0xd63f0000 &&
         (add & 0xffc003ff) == 0x91000000 &&
         (load & 0xffc003ff) == (0xf9400000 | (call >> 5 & 31)) &&
         (load >> 10 & 0xfff) * 8 == (add >> 10 & 0xfff);
}
