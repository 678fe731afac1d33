// A line after a call needs a counter after the call. The optimiser may then
// find that the line has no work to do, as with `f(); return;`, and all that
// keeps the call from becoming a jump is our update:
//
//   tail call void @f()
//   store i64 %next, ptr getelementptr (@__profc_g, 0, 1)
//   br label %end                                ; which only returns
//
// A program that relies on the jump would overflow its stack. So this becomes
//
//   store i64 %next, ptr getelementptr (@__profc_g, 0, 1)
//   tail call void @f()
//   ret void
//
// The counter then no longer says that the call has returned. The lines that it
// counts have no instruction of their own here, and are marked as not code.

#include "tail_calls.h"

#include "base/base.h"
#include "ir/counters.h"
#include "ir/coverage_records.h"
#include "ir/cxx_api.h"
#include "ir/edit.h"
#include "ir/intrinsics.h"
#include "mapping/line_marks.h"
#include "mapping/note.h"
#include "table.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

enum { MAX_STEPS = 64, MAX_ADDRESS_STEPS = 4096 };

/// An instruction on the way from a call to the return.
struct step {
  LLVMValueRef instruction;
  LLVMBasicBlockRef from; ///< For a phi.
  LLVMValueRef value;     ///< What stands for it on this way.
  bool needs_result;      ///< Of the call.
};

struct path {
  LLVMValueRef call;
  struct step steps[MAX_STEPS]; ///< The last is the return.
  size_t count;
};

struct counter {
  uint32_t record, index;
};

struct restorer {
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  bool has_records; ///< They are read when the first is needed.
  ep_records records;
  struct ep_table by_hash; ///< By its lower half.
  EP_LIST(struct counter) moved;
};

static bool is_update(LLVMValueRef it) {
  return LLVMIsAStoreInst(it) || LLVMIsAAtomicRMWInst(it);
}

static bool only_converts(LLVMValueRef it) {
  return LLVMIsACastInst(it) || LLVMIsAExtractValueInst(it) ||
         LLVMIsAInsertValueInst(it);
}

/// Fails unless straight code with no call leads to a return, past some update.
static bool find_path(struct path *path) {
  bool has_update = false;
  LLVMBasicBlockRef from = NULL;
  LLVMValueRef it = LLVMGetNextInstruction(path->call);
  for (size_t jumps = 0; path->count + jumps < MAX_STEPS;) {
    if (LLVMIsABranchInst(it) && !LLVMIsConditional(it)) {
      from = LLVMGetInstructionParent(it);
      it = LLVMGetFirstInstruction(LLVMGetSuccessor(it, 0));
      ++jumps;
      continue;
    }
    if (!ep_is_annotation(it))
      path->steps[path->count++] = (struct step){it, from, it, false};
    if (LLVMIsAReturnInst(it))
      return has_update;
    has_update |= is_update(it);
    if (!is_update(it) && !LLVMIsALoadInst(it) && !LLVMIsAPHINode(it) &&
        !ep_only_computes(it) && !ep_is_annotation(it))
      return false;
    it = LLVMGetNextInstruction(it);
  }
  return false;
}

static struct step step_for(const struct path *path, LLVMValueRef value) {
  for (size_t i = 0; i < path->count; ++i)
    if (path->steps[i].instruction == value)
      return path->steps[i];
  return (struct step){value, NULL, value, value == path->call};
}

/// Works out what a phi is, or whether another instruction depends on the call.
static void follow_operands(const struct path *path, struct step *step) {
  LLVMValueRef it = step->instruction;
  if (LLVMIsAPHINode(it)) {
    struct step incoming = step_for(path, ep_incoming_value(it, step->from));
    step->value = incoming.value;
    step->needs_result = incoming.needs_result;
    return;
  }
  for (int i = 0; i < LLVMGetNumOperands(it); ++i)
    step->needs_result |=
        step_for(path, LLVMGetOperand(it, (unsigned)i)).needs_result;
}

/// The symbol of a measured function's counters ends like its hash.
static uint32_t record_of(struct restorer *self, LLVMValueRef counters) {
  if (!self->has_records) {
    self->records = ep_read_records(self->module);
    for (uint32_t i = 0; i < self->records.count; ++i)
      if (ep_note_of(&self->records.items[i].mapping) != EP_NO_NOTE)
        ep_intern(&self->by_hash, (uint32_t)self->records.items[i].hash, i);
  }
  self->has_records = true;
  return ep_look_up(&self->by_hash, ep_hash_in_symbol(counters));
}

/// The bytes that a load or an update touches, from some address.
struct access {
  uint64_t offset, size;
  bool is_update;
  unsigned *steps_left; ///< In the search for what the address is.
};

static bool note_counters(struct restorer *self, LLVMValueRef counters,
                          struct access access) {
  uint32_t record = ep_section_of(counters) == EP_COUNTER_SECTION
                        ? record_of(self, counters)
                        : EP_NONE;
  if (record == EP_NONE)
    return false;
  uint64_t unit =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(self->module),
                        LLVMGetElementType(LLVMGlobalGetValueType(counters)));
  for (uint64_t at = 0; access.is_update && at < access.size; at += unit)
    EP_APPEND(
        self->moved,
        (struct counter){record, (uint32_t)((access.offset + at) / unit)});
  return access.offset / unit >=
         ep_first_new_counter(&self->records.items[record].mapping);
}

/// Fails unless the indexes are constants.
static bool add_indexes(const struct restorer *self, LLVMValueRef element,
                        uint64_t *offset) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(element);
  for (int i = 1; i < LLVMGetNumOperands(element); ++i) {
    LLVMValueRef index =
        LLVMIsAConstantInt(LLVMGetOperand(element, (unsigned)i));
    if (!index || !type)
      return false;
    *offset += LLVMConstIntGetZExtValue(index) *
               LLVMABISizeOfType(LLVMGetModuleDataLayout(self->module), type);
    type = LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetElementType(type)
                                                      : NULL;
  }
  return true;
}

/// Fails unless `address` can only be that of counters that we have added.
static bool note_address(struct restorer *self, const struct path *path,
                         LLVMValueRef address, struct access access) {
  address = step_for(path, address).value;
  if (LLVMIsAGlobalVariable(address))
    return note_counters(self, address, access);
  if (!*access.steps_left)
    return false;
  --*access.steps_left;
  LLVMOpcode opcode = LLVMIsAConstantExpr(address)
                          ? LLVMGetConstOpcode(address)
                          : LLVMGetInstructionOpcode(address);
  switch (opcode) {
  case LLVMPHI: // The optimiser has merged several updates.
  case LLVMSelect:
    for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(address); ++i)
      if (!note_address(self, path, LLVMGetOperand(address, (unsigned)i),
                        access))
        return false;
    return true;
  case LLVMAdd: // Clang has added a bias.
    return note_address(self, path, LLVMGetOperand(address, 1), access) ||
           note_address(self, path, LLVMGetOperand(address, 0), access);
  case LLVMGetElementPtr:
    return add_indexes(self, address, &access.offset) &&
           note_address(self, path, LLVMGetOperand(address, 0), access);
  case LLVMBitCast:
  case LLVMIntToPtr:
  case LLVMPtrToInt:
    return note_address(self, path, LLVMGetOperand(address, 0), access);
  default:
    return false;
  }
}

static bool note_access(struct restorer *self, const struct path *path,
                        LLVMValueRef it) {
  bool is_store = LLVMIsAStoreInst(it);
  uint64_t size =
      LLVMStoreSizeOfType(LLVMGetModuleDataLayout(self->module),
                          LLVMTypeOf(is_store ? LLVMGetOperand(it, 0) : it));
  return note_address(
      self, path, LLVMGetOperand(it, is_store),
      (struct access){0, size, is_update(it), &(unsigned){MAX_ADDRESS_STEPS}});
}

/// Whether the call could be a jump if nothing but its result came after it.
/// LLVM makes a loop of a recursion even if the caller returns something else,
/// or does one more step such as adding to the result.
static bool returns_result(const struct path *path) {
  LLVMValueRef exit = path->steps[path->count - 1].instruction;
  bool is_recursion =
      LLVMGetCalledValue(path->call) == ep_function_of(path->call);
  size_t operations = 0;
  for (size_t i = 0; i + 1 < path->count; ++i)
    operations += path->steps[i].needs_result &&
                  !only_converts(path->steps[i].instruction) &&
                  !LLVMIsAPHINode(path->steps[i].instruction);
  if (is_recursion || operations)
    return is_recursion && operations <= 1;
  if (!LLVMGetNumOperands(exit))
    return true;
  // memcpy, for one, returns its first argument.
  struct step result = step_for(path, LLVMGetOperand(exit, 0));
  return result.needs_result || LLVMIsUndef(result.value) ||
         (LLVMGetNumArgOperands(path->call) &&
          result.value == LLVMGetOperand(path->call, 0) &&
          (LLVMIsAMemIntrinsic(path->call) ||
           LLVMGetTypeKind(LLVMTypeOf(path->call)) == LLVMPointerTypeKind));
}

static bool only_counters_are_in_the_way(struct restorer *self,
                                         struct path *path) {
  for (size_t i = 0; i < path->count; ++i)
    follow_operands(path, &path->steps[i]);
  if (!returns_result(path))
    return false;
  for (size_t i = 0; i < path->count; ++i) {
    LLVMValueRef it = path->steps[i].instruction;
    if ((is_update(it) || LLVMIsALoadInst(it)) &&
        (path->steps[i].needs_result || !note_access(self, path, it)))
      return false;
  }
  return true;
}

/// Copies the path into the call's block, around the call.
static void rebuild(const struct restorer *self, struct path *path) {
  LLVMValueRef old = LLVMGetNextInstruction(path->call), exit = NULL;
  for (size_t i = 0; i < path->count; ++i) {
    struct step *step = &path->steps[i];
    if (LLVMIsAPHINode(step->instruction)) {
      follow_operands(path, step);
      continue;
    }
    LLVMValueRef copy = LLVMInstructionClone(step->instruction);
    for (int j = 0; j < LLVMGetNumOperands(copy); ++j)
      LLVMSetOperand(copy, (unsigned)j,
                     step_for(path, LLVMGetOperand(copy, (unsigned)j)).value);
    exit = step->value = copy;
    LLVMPositionBuilderBefore(self->builder,
                              step->needs_result ? old : path->call);
    if (!LLVMIsAReturnInst(copy))
      LLVMInsertIntoBuilder(self->builder, copy);
  }
  ep_replace_rest_of_block(old, exit);
}

static bool restore_in(struct restorer *self, LLVMValueRef function) {
  bool changed = false;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    struct path path = {.call = LLVMGetLastInstruction(block)};
    while (path.call &&
           (!LLVMIsACallInst(path.call) || ep_is_annotation(path.call)))
      path.call = LLVMGetPreviousInstruction(path.call);
    if (!path.call || !LLVMIsTailCall(path.call) ||
        (LLVMIsAIntrinsicInst(path.call) && !LLVMIsAMemIntrinsic(path.call)) ||
        LLVMIsAInlineAsm(LLVMGetCalledValue(path.call)) || !find_path(&path))
      continue;
    size_t moved = self->moved.count;
    if (only_counters_are_in_the_way(self, &path)) {
      rebuild(self, &path);
      changed = true;
    } else {
      self->moved.count = moved;
    }
  }
  return changed;
}

static int compare_counters(const void *left, const void *right) {
  const struct counter *a = left, *b = right;
  return EP_COMPARE(ep_pair(a->record, b->index), ep_pair(b->record, a->index));
}

static void unmark_lines(struct restorer *self) {
  // Of each record's counters, the highest comes first.
  EP_SORT(self->moved, compare_counters);
  const struct counter *moved = self->moved.items;
  for (size_t first = 0, end = 0; first < self->moved.count; first = end) {
    size_t counter_count = (size_t)moved[first].index + 1;
    bool *is_moved = ep_allocate(counter_count, sizeof(bool));
    for (; end < self->moved.count && moved[end].record == moved[first].record;
         ++end)
      is_moved[moved[end].index] = true;
    struct ep_record *record = &self->records.items[moved[first].record];
    ep_unmark_lines(&record->mapping, is_moved, counter_count);
    record->fate = EP_CHANGED;
    free(is_moved);
  }
}

bool ep_restore_tail_calls(LLVMModuleRef module,
                           void (*tidy)(LLVMValueRef function, void *context),
                           void *context) {
  struct restorer self = {module, .builder = LLVMCreateBuilderInContext(
                                      LLVMGetModuleContext(module))};
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (restore_in(&self, function))
      tidy(function, context);
  unmark_lines(&self);
  ep_write_records(module, self.records);
  LLVMDisposeBuilder(self.builder);
  free(self.by_hash.slots);
  free(self.moved.items);
  return self.moved.count != 0;
}
