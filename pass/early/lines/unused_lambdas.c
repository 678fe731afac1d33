#include "unused_lambdas.h"

#include "base/base.h"
#include "ir/cxx_api.h"
#include "ir/edit.h"
#include "ir/tokens.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

static uint64_t key_of(LLVMMetadataRef file, uint32_t line) {
  return ep_hash(ep_hash(0, (uintptr_t)file), line);
}

struct ep_table ep_find_bodies(LLVMModuleRef module) {
  struct ep_table bodies = {0};
  for (LLVMValueRef it = LLVMGetFirstFunction(module); it;
       it = LLVMGetNextFunction(it))
    if (!LLVMIsDeclaration(it) && LLVMGetSubprogram(it))
      ep_add_key(&bodies, key_of(LLVMDIScopeGetFile(LLVMGetSubprogram(it)),
                                 ep_line_of_body(LLVMGetSubprogram(it))));
  return bodies;
}

static size_t count_closures(LLVMValueRef function) {
  size_t count = 0;
  for (LLVMValueRef it =
           LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
       it; it = LLVMGetNextInstruction(it)) {
    if (!LLVMIsAAllocaInst(it))
      continue;
    LLVMTypeRef type = LLVMGetAllocatedType(it);
    const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind
                           ? LLVMGetStructName(type)
                           : NULL;
    count += name && ep_starts_with(name, "class.anon");
  }
  return count;
}

void ep_anchor_unused_lambdas(const struct ep_function *function,
                              const struct ep_table *bodies,
                              ep_anchor_list *anchors) {
  const struct ep_locator *locator = &function->locator;
  const struct ep_text *text = locator->text;
  size_t closures = count_closures(function->code), lambdas = 0,
         known = anchors->count;
  if (!closures || !text || text->has_line_directive || locator->is_in_macro)
    return;
  struct ep_token it =
      ep_token_at(text, function->mapping->regions.items->start);
  // Before LLVM 22, a lambda in a macro's argument is said to start at the
  // macro.
  bool may_be_used = false;
  uint32_t next_line = it.position.line + 1;
  for (int depth = 0; it.length && it.position.line <= locator->last_line;) {
    struct ep_token brace = ep_body_of_lambda_after(text, it);
    it = brace.length ? brace : ep_token_after(text, it);
    for (; next_line <= it.position.line; ++next_line)
      may_be_used |=
          ep_look_up(bodies, key_of(locator->file, next_line)) != EP_NONE;
    may_be_used |=
        ep_token_is(it, "constexpr") || it.position.line == locator->first_line;
    lambdas += brace.length != 0;
    for (int open = brace.length != 0; open && it.length;) {
      it = ep_token_after(text, it);
      open += ep_token_is(it, "{") - ep_token_is(it, "}");
      if (!may_be_used && ep_token_is(it, ";"))
        EP_APPEND(*anchors,
                  (struct ep_anchor){{locator->source, it.position}, EP_NONE});
    }
    depth += ep_token_is(it, "(") - ep_token_is(it, ")");
    if (depth <= 0 && ep_token_is(it, ";")) {
      may_be_used = false;
      next_line = it.position.line;
    }
  }
  // Or else some are only in a decltype, say, or in a macro that drops them.
  if (lambdas > closures)
    anchors->count = known;
}
