// An update has a usual form, and a rare one that does a little more: it locks
// the bus, or it stores a hit. Code for the rare form out of line would double
// the program's size, and a jump over it would double its time.
//
// So this is a hack. The rare bytes are the operand of a harmless instruction,
// and the rare path jumps into the middle of that:
//
//   48 85 db       test %rbx, %rbx
//   78 01          js   .+3                    ; to the f0, which is `lock`
//   a8 f0          test $0xf0, %al
//   48 ff 04 58    incq (%rax,%rbx,2)
//
// BOLT cannot follow such a jump, and gets other code; see options.h.

#include "x86.h"

#include "abi.h"
#include "ir/cxx_api.h"
#include "ir/edit.h"

#include <llvm-c/Core.h>

#include <stdio.h>

static LLVMValueRef build_assembly(LLVMBuilderRef builder, LLVMTypeRef result,
                                   const char *text, const char *constraints,
                                   LLVMValueRef *operands, unsigned count) {
  LLVMTypeRef types[3];
  for (unsigned i = 0; i < count; ++i)
    types[i] = LLVMTypeOf(operands[i]);
  LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
  // Asking for an aligned stack keeps a caller's data out of the red zone.
  bool makes_call = ep_starts_with(text, "call");
  LLVMValueRef assembly = LLVMGetInlineAsm(
      type, (char *)text, strlen(text), (char *)constraints,
      strlen(constraints), true, makes_call, LLVMInlineAsmDialectATT, false);
  LLVMValueRef call =
      LLVMBuildCall2(builder, type, assembly, operands, count, "");
  ep_add_call_attribute(call, "nounwind");
  return ep_unsanitized(call);
}

LLVMValueRef ep_x86_find_lane(LLVMBuilderRef builder, LLVMValueRef counter) {
  LLVMModuleRef module = ep_module_of(builder);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef i64 = LLVMInt64TypeInContext(context);
  LLVMValueRef operands[] = {ep_hidden_global(module,
                                              counter ? EP_QUOTE(EP_QUICK_COUNT)
                                                      : EP_QUOTE(EP_QUICK_FIND),
                                              i64),
                             counter};
  LLVMValueRef call = build_assembly(builder, i64, "callq *$1",
                                     counter ? "={r11},*m,{r10},~{rax},~{flags}"
                                             : "={r11},*m,~{rax},~{flags}",
                                     operands, counter ? 2 : 1);
  static const char name[] = "elementtype";
  LLVMAddCallSiteAttribute(
      call, 1,
      LLVMCreateTypeAttribute(
          context, LLVMGetEnumAttributeKindForName(name, sizeof name - 1),
          i64));
  return call;
}

static LLVMTypeRef void_type(LLVMValueRef value) {
  return LLVMVoidTypeInContext(LLVMGetTypeContext(LLVMTypeOf(value)));
}

/// Splits an address into a base, which neighbouring counters can share, and a
/// displacement that fits in one byte.
static LLVMValueRef split_address(LLVMBuilderRef builder, LLVMValueRef address,
                                  int *displacement) {
  int64_t offset = 0;
  LLVMValueRef base =
      LLVMIsAConstant(address)
          ? ep_strip_offsets(address, ep_module_of(builder), &offset)
          : address;
  *displacement = (int)((offset + 128) % 256) - 128;
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(address));
  LLVMTypeRef byte = LLVMInt8TypeInContext(context);
  LLVMValueRef rest = LLVMConstInt(LLVMInt64TypeInContext(context),
                                   (uint64_t)(offset - *displacement), true);
  base = LLVMBuildBitCast(builder, base, LLVMPointerType(byte, 0), "");
  return LLVMIsNull(rest) ? base
                          : LLVMBuildGEP2(builder, byte, base, &rest, 1, "");
}

void ep_x86_add(LLVMBuilderRef builder, LLVMValueRef counter, LLVMValueRef step,
                LLVMValueRef half_bias, bool may_be_shared) {
  int displacement;
  LLVMValueRef operands[] = {split_address(builder, counter, &displacement),
                             half_bias, step};
  bool is_one = ep_is_one(step);
  char text[96];
  snprintf(text, sizeof text, "%s%s %d($0,$1,2)",
           may_be_shared ? "testq $1, $1; .byte 0x78, 1, 0xa8, 0xf0; " : "",
           is_one ? "incq" : "addq $2,", displacement);
  build_assembly(builder, void_type(step), text,
                 is_one ? "r,r,~{flags}" : "r,r,er,~{flags}", operands,
                 is_one ? 2 : 3);
}

void ep_x86_hit(LLVMBuilderRef builder, LLVMValueRef byte) {
  int displacement;
  LLVMValueRef base = split_address(builder, byte, &displacement);
  // The store hides in `test $imm32, %eax`. It has just those four bytes if its
  // base is one of the first eight registers.
  char text[96];
  snprintf(text, sizeof text,
           "cmpb $$0, %d($0); .byte 0x75, 1, 0xa9; {disp8} movb $$0, %d($0)",
           displacement, displacement);
  build_assembly(builder, void_type(byte), text, "R,~{flags}", &base, 1);
}
