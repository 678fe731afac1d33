#include "library.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Object.h>
#include <llvm-c/Target.h>
#include <string.h>

#define VERSION_SYMBOL "__llvm_profile_raw_version"

struct file {
  const uint8_t *bytes;
  size_t size;
};

static uint64_t read_value(LLVMSectionIteratorRef section, uint64_t address,
                           struct file file) {
  uint64_t value = 0, start = (uintptr_t)LLVMGetSectionContents(section) -
                              (uintptr_t)file.bytes;
  uint64_t offset = start + address - LLVMGetSectionAddress(section);
  // For a section of zeros, LLVM gives the start of the file.
  if (start && offset < file.size && file.size - offset >= sizeof value)
    memcpy(&value, file.bytes + offset, sizeof value);
  return value;
}

static void visit_native(LLVMBinaryRef binary, struct file file,
                         struct object_visitor *visitor) {
  LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
  if (!section)
    return;
  LLVMSymbolIteratorRef it = LLVMObjectFileCopySymbolIterator(binary);
  for (; it && !LLVMObjectFileIsSymbolIteratorAtEnd(binary, it);
       LLVMMoveToNextSymbol(it)) {
    const char *name = LLVMGetSymbolName(it);
    LLVMMoveToContainingSection(section, it);
    struct symbol symbol = {
        name ? name : "", LLVMGetSymbolAddress(it),
        !LLVMObjectFileIsSectionIteratorAtEnd(binary, section)};
    bool has_value = symbol.is_defined && !strcmp(symbol.name, VERSION_SYMBOL);
    visitor->symbol(visitor, symbol,
                    has_value ? read_value(section, symbol.address, file) : 0);
  }
  LLVMDisposeSymbolIterator(it);
  LLVMDisposeSectionIterator(section);
}

static void visit_global(LLVMValueRef global, struct object_visitor *visitor) {
  size_t length;
  const char *section = LLVMGetSection(global),
             *name = LLVMGetValueName2(global, &length);
  if (section && *section)
    visitor->section(visitor, (struct section){.name = section});
  LLVMValueRef value =
      LLVMIsAGlobalVariable(global) && !strcmp(name, VERSION_SYMBOL)
          ? LLVMGetInitializer(global)
          : NULL;
  visitor->symbol(
      visitor, (struct symbol){name, 0, !LLVMIsDeclaration(global)},
      value && LLVMIsAConstantInt(value) ? LLVMConstIntGetZExtValue(value) : 0);
}

static void note_problem(LLVMDiagnosticInfoRef diagnostic, void *message) {
  *(char **)message = LLVMGetDiagInfoDescription(diagnostic);
}

static const char *read_object(const uint8_t *bytes, size_t size,
                               struct object_visitor *visitor) {
  static char *message;
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(
      (const char *)bytes, size, "", false);
  if (size < 2 || memcmp(bytes, "BC", 2) != 0) {
    LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &message);
    if (!binary)
      return message;
    LLVMBinaryType type = LLVMBinaryGetType(binary);
    if (type == LLVMBinaryTypeCOFF || type == LLVMBinaryTypeELF64L)
      visit_native(binary, (struct file){bytes, size}, visitor);
    return NULL;
  }

  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, note_problem, &message);
  LLVMModuleRef module;
  if (LLVMGetBitcodeModuleInContext2(context, buffer, &module))
    return message ? message : "its bitcode cannot be read";
  for (LLVMValueRef it = LLVMGetFirstGlobal(module); it;
       it = LLVMGetNextGlobal(it))
    visit_global(it, visitor);
  for (LLVMValueRef it = LLVMGetFirstFunction(module); it;
       it = LLVMGetNextFunction(it))
    visit_global(it, visitor);
  return NULL;
}

static bool disassemble(uint32_t word, char *text, size_t capacity) {
  static LLVMDisasmContextRef context;
#ifdef HAS_AARCH64
  if (!context) {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64Disassembler();
    context = LLVMCreateDisasmCPUFeatures("aarch64-linux-gnu", "", "+all", NULL,
                                          0, NULL, NULL);
  }
#endif
  return context && LLVMDisasmInstruction(context, (uint8_t *)&word,
                                          sizeof word, 0, text, capacity);
}

__attribute__((visibility("default")))
const struct llvm_library LLVM_LIBRARY = {read_object, disassemble};
