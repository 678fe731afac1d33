#include "anchors.h"

#include "base/base.h"
#include "calls.h"
#include "function.h"
#include "ir/edit.h"
#include "ir/tokens.h"

#include <ctype.h>
#include <llvm-c/Core.h>

/// Clang gives an instruction that it adds for its own ends the position of the
/// latest statement, even of one that has not run:
///
///   if (x)
///     y = 1;
///   done:               the jump to here is said to be part of `y = 1`
///
/// So an instruction that could be of that kind is an anchor only if no earlier
/// one has its position or its line.
enum evidence {
  NOT_CODE,
  CODE,
  CODE_IF_FIRST_AT_POSITION,
  CODE_IF_FIRST_ON_LINE,
};

struct finder {
  struct ep_function *function;
  struct ep_table lines, positions; ///< Those that instructions have had.
  struct ep_table brace_ends;       ///< For when there is no text.
  uint32_t *counter_lines; ///< For a counter in a macro, that of its use.
  bool is_in_prologue;
};

static bool calls_destructor(LLVMValueRef call) {
  const char *name = ep_callee_name(call);
  if (ep_starts_with(name, "??1") || ep_starts_with(name, "??_D"))
    return true;
  size_t length = strlen(name);
  return ep_starts_with(name, "_Z") && length > 4 &&
         (!strcmp(name + length - 4, "D1Ev") ||
          !strcmp(name + length - 4, "D2Ev"));
}

/// Whether an instruction only leads to a value that is not used, as in
/// `(void)x`.
static bool is_needless(LLVMValueRef it) {
  enum { MAX_STEPS = 8 };
  for (unsigned steps = 0; steps < MAX_STEPS; ++steps) {
    LLVMUseRef use = LLVMGetFirstUse(it);
    if (ep_calls_intrinsic(it, "llvm.assume"))
      return true;
    if (!ep_only_computes(it) &&
        !(LLVMIsALoadInst(it) && !LLVMGetVolatile(it) &&
          LLVMGetOrdering(it) == LLVMAtomicOrderingNotAtomic))
      return false;
    if (!use || LLVMGetNextUse(use))
      return !use;
    it = LLVMGetUser(use);
  }
  return false;
}

static enum evidence evidence_of(const struct finder *self, LLVMValueRef it) {
  LLVMValueRef next = LLVMGetNextInstruction(it);
  if (is_needless(it))
    return NOT_CODE;
  switch (LLVMGetInstructionOpcode(it)) {
  case LLVMAlloca:
  case LLVMBitCast: // With typed pointers, for the sake of a lifetime.
  case LLVMPHI:
  case LLVMUnreachable:
    return NOT_CODE;
  case LLVMBr:
    return !LLVMIsConditional(it)                ? CODE_IF_FIRST_ON_LINE
           : ep_loads_flag(LLVMGetCondition(it)) ? NOT_CODE
                                                 : CODE_IF_FIRST_AT_POSITION;
  case LLVMICmp:
    return LLVMIsABranchInst(next) ? CODE_IF_FIRST_AT_POSITION : CODE;
  case LLVMCatchRet:
  case LLVMRet:
    return CODE_IF_FIRST_ON_LINE;
  case LLVMStore:
    return LLVMGetOperand(it, 1) == self->function->stretches.cleanup_slot
               ? CODE_IF_FIRST_ON_LINE
               : CODE;
  case LLVMLoad:
    return ep_loads_flag(it) ? NOT_CODE
           : LLVMIsAReturnInst(next) && LLVMIsAAllocaInst(LLVMGetOperand(it, 0))
               ? CODE_IF_FIRST_ON_LINE
               : CODE;
  case LLVMCall:
  case LLVMInvoke:
    return ep_is_annotation(it)   ? NOT_CODE
           : calls_destructor(it) ? CODE_IF_FIRST_ON_LINE
                                  : CODE;
  default:
    return CODE;
  }
}

/// What the text at an instruction's position adds to the evidence.
static enum evidence weigh_text(const struct finder *self,
                                enum evidence evidence, struct ep_place place,
                                bool only_goes_on) {
  const struct ep_text *text =
      ep_text_of(self->function->locator.sources, place.source);
  struct ep_position position = place.position;
  if (!text)
    return evidence == CODE_IF_FIRST_ON_LINE &&
                   ep_look_up(&self->brace_ends,
                              ep_pair(position.line, position.column + 1)) !=
                       EP_NONE
               ? NOT_CODE
               : evidence;
  const char *at = ep_text_at(text, position);
  // Rust's position is just after the brace.
  if ((*at && strchr("});]", *at)) ||
      (position.column > 1 &&
       (!*at || isspace((unsigned char)*at) || *at == ',') &&
       *ep_text_at(text, (struct ep_position){position.line,
                                              position.column - 1}) == '}'))
    return NOT_CODE;
  // This tests the operand before it, or is the join after both.
  if (ep_starts_with(at, "&&") || ep_starts_with(at, "||"))
    return NOT_CODE;
  if (evidence != CODE_IF_FIRST_ON_LINE)
    return evidence;
  struct ep_token token = ep_token_at(text, position);
  if (ep_token_is(token, "break continue goto return co_return ~"))
    return CODE_IF_FIRST_AT_POSITION;
  return only_goes_on ||
                 ep_token_is(token,
                             "{ do for while try catch else case default")
             ? NOT_CODE
             : evidence;
}

/// All the cases of an X macro have one position, and may be nothing but jumps.
static bool starts_arm_of_macro(const struct finder *self, uint32_t stretch,
                                uint32_t line) {
  const struct ep_stretch *it = ep_stretch_at(self->function->graph, stretch);
  return it->kind == EP_COUNTED && self->counter_lines[it->counter] == line;
}

/// Whether an instruction is a jump to the next block, or to code that nothing
/// else leads to. That is all there is of an assertion that is switched off.
static bool only_goes_on(const struct finder *self, uint32_t stretch,
                         LLVMValueRef it) {
  const struct ep_graph *graph = self->function->graph;
  uint32_t next = ep_stretch_at(graph, stretch)->next;
  if (!LLVMIsABranchInst(it) || next == EP_NONE)
    return false;
  return LLVMGetSuccessor(it, 0) ==
             LLVMGetNextBasicBlock(LLVMGetInstructionParent(it)) ||
         (ep_only_source(graph, next) == stretch &&
          ep_stretch_at(graph, next)->kind == EP_JOINED);
}

static void consider(struct finder *self, uint32_t stretch, LLVMValueRef it) {
  // The copies of a coroutine's parameters are said to be at its first
  // co_await.
  if (ep_calls_intrinsic(it, "llvm.coro.id") ||
      ep_calls_intrinsic(it, "llvm.coro.suspend"))
    self->is_in_prologue = ep_calls_intrinsic(it, "llvm.coro.id");
  enum evidence evidence = evidence_of(self, it);
  if (evidence == NOT_CODE || self->is_in_prologue)
    return;
  struct ep_place place = ep_locate(&self->function->locator, it);
  if (place.source == EP_NONE ||
      (evidence = weigh_text(self, evidence, place,
                             only_goes_on(self, stretch, it))) == NOT_CODE)
    return;
  size_t known_lines = self->lines.count;
  uint32_t line =
      ep_intern(&self->lines, ep_pair(place.source, place.position.line),
                (uint32_t)known_lines);
  bool is_new_position =
      ep_add_key(&self->positions, ep_pair(line, place.position.column));
  if (evidence == CODE || line == known_lines ||
      (evidence == CODE_IF_FIRST_AT_POSITION && is_new_position) ||
      starts_arm_of_macro(self, stretch, place.position.line)) {
    EP_APPEND(self->function->anchors.all, (struct ep_anchor){place, stretch});
    ep_stretch_at(self->function->graph, stretch)->has_code = true;
  }
}

static void study_regions(struct finder *self) {
  const struct ep_function *function = self->function;
  const struct ep_region *regions = function->mapping->regions.items;
  for (size_t i = function->region_order.count; i--;) {
    struct ep_ordered_region item = function->region_order.items[i];
    const struct ep_region *it = &regions[item.region];
    if (!function->locator.text && !it->file)
      ep_add_key(&self->brace_ends, ep_pair(it->end.line, it->end.column));
    if (ep_counted_by(function->graph, it->count) != EP_NONE)
      self->counter_lines[it->count.index] =
          item.use == EP_NONE ? 0 : regions[item.use].start.line;
  }
}

struct ep_anchor_entry {
  struct ep_position position;
  uint32_t number;
};

static int compare_entries(const void *left, const void *right) {
  const struct ep_anchor_entry *a = left, *b = right;
  return ep_compare_positions(a->position, b->position);
}

static struct ep_anchor_span unite(struct ep_anchor_span a,
                                   struct ep_anchor_span b) {
  return (struct ep_anchor_span){a.first < b.first ? a.first : b.first,
                                 a.last > b.last ? a.last : b.last};
}

/// The tree's second half has the entries, and item N unites 2N and 2N + 1.
static void index_anchors(struct ep_anchors *self, uint32_t own_source) {
  size_t count = self->all.count;
  self->by_position = ep_allocate(count, sizeof *self->by_position);
  for (uint32_t i = 0; i < count; ++i) {
    self->by_position[i].number = i;
    if (self->all.items[i].place.source == own_source)
      self->by_position[i].position = self->all.items[i].place.position;
  }
  ep_sort(self->by_position, count, sizeof *self->by_position, compare_entries);

  self->tree = ep_allocate(2 * count, sizeof *self->tree);
  for (size_t i = 0; i < count; ++i) {
    uint32_t number = self->by_position[i].number;
    self->tree[count + i] = (struct ep_anchor_span){number, number};
  }
  for (size_t i = count; i-- > 1;)
    self->tree[i] = unite(self->tree[2 * i], self->tree[2 * i + 1]);
}

void ep_find_anchors(struct ep_function *function) {
  struct finder self = {
      function, .counter_lines = ep_allocate(function->graph->counter_count,
                                             sizeof *self.counter_lines)};
  study_regions(&self);
  function->locator.latest_line = 0;
  for (uint32_t i = function->entry; i < function->stretches.sites.count; ++i) {
    struct ep_site site = function->stretches.sites.items[i];
    for (LLVMValueRef it = site.first; it;
         it = it == site.last ? NULL : LLVMGetNextInstruction(it))
      consider(&self, i, it);
  }
  index_anchors(&function->anchors, function->locator.source);
  free(self.lines.slots);
  free(self.positions.slots);
  free(self.brace_ends.slots);
  free(self.counter_lines);
}

static size_t entries_before(const struct ep_anchors *self,
                             struct ep_position position) {
  return ep_lower_bound(&(struct ep_anchor_entry){.position = position},
                        self->by_position, self->all.count,
                        sizeof *self->by_position, compare_entries);
}

struct ep_anchor_span ep_anchors_between(const struct ep_anchors *anchors,
                                         struct ep_position start,
                                         struct ep_position end) {
  struct ep_anchor_span span = {EP_NONE, 0};
  for (size_t low = anchors->all.count + entries_before(anchors, start),
              high = anchors->all.count + entries_before(anchors, end);
       low < high; low /= 2, high /= 2) {
    if (low % 2)
      span = unite(span, anchors->tree[low++]);
    if (high % 2)
      span = unite(span, anchors->tree[--high]);
  }
  return span;
}

void ep_free_anchors(struct ep_anchors *anchors) {
  free(anchors->all.items);
  free(anchors->by_position);
  free(anchors->tree);
}
