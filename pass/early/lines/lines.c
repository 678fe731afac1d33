// Measures the lines of each function, while its counters are still intrinsics.
// Clang counts one side of each branch, and gets the rest by subtraction, as if
// every call returned once:
//
//                       clang     measured
//   int f(int *p) {     c0        c0
//     g();              c0        c0
//     if (*p)           c0        c2          ; new, after the call
//       return 1;       c1        c1
//     return 0;         c0 - c1   c3          ; new, on the false edge
//   }                   c0        c1 + c3
//
// The steps, each with a header that says more:
//
//   globals.h     read the function's mapping
//   graph.h       cut its code into stretches
//   positions.h   check that the code and the mapping agree on the lines
//   measure.h     find the stretches of each region, branch and line
//   gaps.h        add a region for each line
//   thrift.h      do without the counters that others imply
//   renumber.h    number the rest
//   increments.h  add them to the code

#include "lines.h"

#include "base/base.h"
#include "calls.h"
#include "gaps.h"
#include "increments.h"
#include "ir/edit.h"
#include "ir/target.h"
#include "note.h"
#include "positions.h"
#include "thrift.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

struct module {
  struct ep_cycles tail_cycles;
  ep_extents extents;
};

/// Static functions in x/util.c and y/util.c can have the same name, as can a
/// weak function and its replacement. If they had the same hash too, each would
/// be shown with the counts of both.
static bool may_have_namesake(LLVMValueRef function) {
  LLVMLinkage linkage = LLVMGetLinkage(function);
  return linkage == LLVMInternalLinkage || linkage == LLVMWeakAnyLinkage;
}

static uint64_t hash_with_place(uint64_t hash, struct ep_range body) {
  const struct ep_position ends[] = {body.start, body.end};
  for (size_t i = 0; i < EP_LENGTH(ends); ++i)
    hash = ep_hash(ep_hash(hash, ends[i].line), ends[i].column);
  return ep_measured_hash(hash);
}

static enum ep_note rewrite(const struct module *module,
                            const struct ep_graph *graph,
                            struct ep_record *record) {
  struct ep_mapping *mapping = &record->mapping;
  LLVMValueRef function = ep_function_of(record->intrinsic);
  struct ep_range body = ep_body_of(mapping);
  enum ep_positions positions = ep_check_positions(function, graph, mapping);
  if (positions == EP_POSITIONS_LACK_COLUMNS)
    return EP_NO_COLUMNS;

  size_t first_sum = mapping->expressions.count;
  ep_lines lines = {0};
  size_t unfound = ep_measure(
      graph, mapping, positions <= EP_SOME_POSITIONS_DIFFER ? &lines : NULL);
  ep_separate_regions(mapping);
  ep_add_gaps(mapping, &lines);
  free(lines.items);
  ep_spare_counters(graph, mapping, first_sum);
  // What is nested may differ between objects, and must not change the hash.
  struct ep_numbers numbers =
      ep_renumber(graph, mapping, first_sum, record->hash);
  ep_drop_nested_gaps(mapping, &module->extents);
  if (may_have_namesake(function))
    numbers.hash = hash_with_place(numbers.hash, body);
  if (numbers.hash != record->hash)
    ep_add_increments(graph, record->intrinsic, &numbers);
  record->hash = numbers.hash;
  free(numbers.of_stretches);

  if (positions == EP_POSITIONS_DIFFER || positions == EP_SOME_POSITIONS_DIFFER)
    return EP_OTHER_LOCATIONS;
  return unfound ? EP_PARTLY_MEASURED : EP_MEASURED;
}

static enum ep_note measure(const struct module *module,
                            struct ep_record *record) {
  if (!ep_is_increment(record->intrinsic))
    return EP_BYTE_COUNTERS;
  if (!LLVMGetSubprogram(ep_function_of(record->intrinsic)))
    return EP_NO_LOCATIONS;
  if (record->is_in_several_functions)
    return EP_UNUSUAL_CODE;
  ep_remove_stray_increments(record->intrinsic);
  struct ep_graph graph;
  bool is_usual = ep_build_graph(
      ep_function_of(record->intrinsic),
      (uint32_t)ep_constant_operand(record->intrinsic, EP_TOTAL_OPERAND),
      ep_body_of(&record->mapping).start.line, &module->tail_cycles, &graph);
  enum ep_note note =
      is_usual ? rewrite(module, &graph, record) : EP_UNUSUAL_CODE;
  ep_free_graph(&graph);
  return note;
}

bool ep_measure_lines(LLVMModuleRef llvm_module) {
  if (ep_target_of(llvm_module) == EP_GPU)
    return false;
  ep_records records = ep_read_records(llvm_module);
  if (!records.count)
    return false;
  struct module module = {ep_find_tail_cycles(llvm_module),
                          ep_find_extents(&records)};
  bool changed = false;
  for (size_t i = 0; i < records.count; ++i) {
    struct ep_record *record = &records.items[i];
    if (!record->intrinsic || ep_note_of(&record->mapping) != EP_NO_NOTE)
      continue;
    ep_set_note(&record->mapping, measure(&module, record));
    record->fate = EP_CHANGED;
    changed = true;
  }
  ep_write_records(llvm_module, records);
  ep_free_cycles(&module.tail_cycles);
  free(module.extents.items);
  return changed;
}
