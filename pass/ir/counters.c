#include "counters.h"

#include "abi.h"
#include "edit.h"

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <string.h>

static enum ep_section section_of_global(LLVMValueRef global) {
  const char *name = LLVMGetSection(global);
  if (!name)
    return EP_NO_SECTION;
  // Mach-O's names are recognised too, so that they can be refused.
  if (strstr(name, "__llvm_prf_cnts") || !strcmp(name, ".lprfc$M"))
    return EP_COUNTER_SECTION;
  if (strstr(name, "__llvm_prf_bits") || !strcmp(name, ".lprfb$M"))
    return EP_BITMAP_SECTION;
  return EP_NO_SECTION;
}

static bool is_pointer(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

/// The first section that a constant mentions. With `pointers_only`, it does
/// not look inside integers, where an address is compared but not followed.
static enum ep_section search(LLVMValueRef value, bool pointers_only) {
  if (LLVMIsAGlobalVariable(value))
    return section_of_global(value);
  if (!(LLVMIsAConstantExpr(value) || LLVMIsAConstantVector(value)) ||
      (pointers_only && !is_pointer(value)))
    return EP_NO_SECTION;
  enum ep_section section = EP_NO_SECTION;
  for (int i = 0; i < LLVMGetNumOperands(value) && section == EP_NO_SECTION;
       ++i)
    section = search(LLVMGetOperand(value, (unsigned)i), pointers_only);
  return section;
}

enum ep_section ep_section_of(LLVMValueRef value) {
  return search(value, true);
}

/// The entries of the constant array that a pointer is loaded from, or null.
static LLVMValueRef entries_for(LLVMValueRef instruction) {
  if (!(LLVMIsALoadInst(instruction) ||
        ep_calls_intrinsic(instruction, "llvm.load.relative")) ||
      !is_pointer(instruction))
    return NULL;
  LLVMValueRef table = LLVMGetOperand(instruction, 0);
  while (LLVMIsAGetElementPtrInst(table) || LLVMIsABitCastInst(table) ||
         LLVMIsAConstantExpr(table))
    table = LLVMGetOperand(table, 0);
  if (!LLVMIsAGlobalVariable(table) || !LLVMIsGlobalConstant(table) ||
      LLVMGetLinkage(table) != LLVMPrivateLinkage)
    return NULL;
  return LLVMIsAConstantArray(LLVMGetInitializer(table));
}

LLVMValueRef ep_table_of_lookup(LLVMValueRef instruction) {
  return ep_section_of_lookup(instruction) == EP_NO_SECTION
             ? NULL
             : entries_for(instruction);
}

enum ep_section ep_section_of_lookup(LLVMValueRef instruction) {
  LLVMValueRef entries = entries_for(instruction);
  if (!entries)
    return EP_NO_SECTION;

  // Only a table of nothing but counters will do; it may have holes.
  enum ep_section section = EP_NO_SECTION;
  for (int i = 0; i < LLVMGetNumOperands(entries); ++i) {
    LLVMValueRef entry = LLVMGetOperand(entries, (unsigned)i);
    if (LLVMIsUndef(entry))
      continue;
    enum ep_section found = search(entry, false);
    if (found == EP_NO_SECTION ||
        (section != EP_NO_SECTION && found != section))
      return EP_NO_SECTION;
    section = found;
  }
  return section;
}

static void visit_users(LLVMValueRef value, unsigned depth,
                        void (*visit)(LLVMValueRef, void *), void *context);

/// `instruction` has a counter's address among its operands.
static void visit_user(LLVMValueRef instruction, unsigned depth,
                       void (*visit)(LLVMValueRef, void *), void *context) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
  case LLVMStore:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    visit(instruction, context);
    break;
  case LLVMCall:
    if (LLVMIsAIntrinsicInst(instruction))
      visit(instruction, context);
    break;
  case LLVMAdd:
  case LLVMBitCast:
  case LLVMExtractElement:
  case LLVMFreeze:
  case LLVMGetElementPtr:
  case LLVMInsertElement:
  case LLVMIntToPtr:
  case LLVMPHI:
  case LLVMPtrToInt:
  case LLVMSelect:
  case LLVMShuffleVector:
    visit_users(instruction, depth + 1, visit, context);
    break;
  default:
    break;
  }
}

static void visit_users(LLVMValueRef value, unsigned depth,
                        void (*visit)(LLVMValueRef, void *), void *context) {
  enum { MAX_DEPTH = 6 }; // Phis can form cycles.
  for (LLVMUseRef use = LLVMGetFirstUse(value); use && depth < MAX_DEPTH;
       use = LLVMGetNextUse(use))
    visit_user(LLVMGetUser(use), depth, visit, context);
}

bool ep_visit_accesses(LLVMValueRef instruction,
                       void (*visit)(LLVMValueRef access, void *context),
                       void *context) {
  if (ep_section_of_lookup(instruction) != EP_NO_SECTION) {
    visit_users(instruction, 0, visit, context);
    return true;
  }
  for (int i = 0, count = LLVMGetNumOperands(instruction); i < count; ++i)
    if (search(LLVMGetOperand(instruction, (unsigned)i), false) !=
        EP_NO_SECTION) {
      visit_user(instruction, 0, visit, context);
      return true;
    }
  return false;
}

struct finder {
  bool (*is_wanted)(LLVMValueRef access);
  ep_values found;
};

static void note_if_wanted(LLVMValueRef access, void *context) {
  struct finder *self = context;
  if (self->is_wanted(access))
    EP_APPEND(self->found, access);
}

ep_values ep_find_accesses(LLVMValueRef function,
                           bool (*is_wanted)(LLVMValueRef access)) {
  struct finder self = {.is_wanted = is_wanted};
  EP_FOR_EACH_INSTRUCTION (it, function)
    ep_visit_accesses(it, note_if_wanted, &self);
  ep_put_in_order(&self.found, function);
  return self.found;
}

unsigned ep_access_width(LLVMValueRef access) {
  LLVMTypeRef type =
      LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind
             ? LLVMGetIntTypeWidth(type)
             : 0;
}

bool ep_is_atomic_update(LLVMValueRef access) {
  return LLVMIsAAtomicRMWInst(access) &&
         LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpAdd;
}

void ep_build_updates(LLVMBuilderRef builder, LLVMValueRef counters,
                      LLVMValueRef steps) {
  for (unsigned i = 0; i < ep_element_count(steps); ++i) {
    LLVMValueRef step = ep_build_element(builder, steps, i);
    LLVMBuildAtomicRMW(
        builder, LLVMAtomicRMWBinOpAdd,
        ep_build_element_address(builder, counters, LLVMTypeOf(step), i), step,
        LLVMAtomicOrderingMonotonic, false);
  }
}

uint64_t ep_profile_version(LLVMModuleRef module) {
  LLVMValueRef global =
      LLVMGetNamedGlobal(module, "__llvm_profile_raw_version");
  LLVMValueRef version = global ? LLVMGetInitializer(global) : NULL;
  return version && LLVMIsAConstantInt(version)
             ? LLVMConstIntGetZExtValue(version)
             : 0;
}

const char *ep_bias_name(enum ep_section section) {
  return section == EP_COUNTER_SECTION ? EP_QUOTE(EP_COUNTER_BIAS)
                                       : EP_QUOTE(EP_BITMAP_BIAS);
}

LLVMValueRef ep_bias(LLVMModuleRef module, enum ep_section section) {
  return ep_hidden_global(module, ep_bias_name(section),
                          LLVMInt64TypeInContext(LLVMGetModuleContext(module)));
}
