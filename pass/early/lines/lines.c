// Measures the lines of each function, while its counters are still intrinsics.
// Clang counts one side of each branch, and gets the rest by subtraction, as if
// every call returned once. It gives a line the count of the text around it. We
// give it that of its own instructions, as a sum of counters:
//
//                       clang     measured
//   int f(int *p) {     c0        c0
//     g();              c0        c0
//     if (*p)           c0        c2          ; new, after the call
//       return 1;       c1        c1
//     return 0;         c0 - c1   c3          ; new, on the false edge
//   }                   c0                    ; not code
//
// The steps, each with a header that says more:
//
//   repairs.h      mend clang's mapping
//   positions.h    find where instructions come from
//   stretches.h    cut the code into a flow graph, for which flow/ has the sums
//   anchors.h      choose the instructions that are the code of a line
//   regions.h      find and measure clang's regions
//   branches.h     and its branches
//   line_counts.h  count each line, and mark it in the mapping
//   call_sites.h   count the calls that are begun, and those that finish
//   renumber.h     number the new counters that are used
//   increments.h   add them to the code

#include "lines.h"

#include "arguments.h"
#include "base/base.h"
#include "branches.h"
#include "call_sites.h"
#include "increments.h"
#include "ir/coverage_records.h"
#include "ir/cxx_api.h"
#include "ir/edit.h"
#include "ir/intrinsics.h"
#include "ir/target.h"
#include "line_counts.h"
#include "regions.h"
#include "repairs.h"
#include "unused_lambdas.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm/Config/llvm-config.h>

/// What measuring a function needs to know of the rest of its module.
struct surroundings {
  struct ep_sources sources;
  struct ep_table bodies, name_hashes;
};

static uint32_t find_entry(const struct ep_function *self) {
  for (size_t i = 0; i < self->region_order.count; ++i) {
    const struct ep_region *it =
        &self->mapping->regions.items[self->region_order.items[i].region];
    if (it->kind == EP_CODE)
      return ep_counted_by(self->graph, it->count) == EP_NONE
                 ? 0
                 : ep_counted_by(self->graph, it->count);
  }
  return 0;
}

/// Simulates a run as clang believes in it, and works out the sums.
static void solve(struct ep_function *self) {
  struct ep_mapping *mapping = self->mapping;
  self->simulation = ep_simulate(self->graph);
  ep_evaluate(mapping, self->simulation.of_counters, self->graph->counter_count,
              &self->simulated);
  bool *is_needed = ep_allocate(ep_stretch_count(self->graph), sizeof(bool));
  for (uint32_t i = 0; i < mapping->regions.count; ++i) {
    struct ep_branch_edges edges = ep_find_branch_edges(self, i);
    if (edges.other_edge == EP_NONE)
      continue;
    is_needed[edges.other_edge] = true;
    ep_overrule_edge(&self->simulation, edges.other_edge,
                     ep_simulated(self, edges.other_count));
  }
  ep_finish_simulation(&self->simulation);
  self->sums = ep_make_sums(self->graph, is_needed, mapping);
  free(is_needed);
}

static enum ep_note measure_mapping(struct ep_function *self,
                                    const struct ep_table *bodies) {
  ep_restore_expansions(self);
  self->region_order = ep_order_regions(self->mapping);
  self->entry = find_entry(self);
  ep_find_anchors(self);
  solve(self);
  uint32_t *region_stretches = ep_match_regions(self);

  ep_anchor_list anchors = {0};
  struct ep_position *counter_positions =
      ep_allocate(self->graph->counter_count, sizeof *counter_positions);
  if (LLVM_VERSION_MAJOR >= 22 ||
      !ep_place_arguments(self, &anchors, counter_positions))
    for (size_t i = 0; i < self->anchors.all.count; ++i)
      EP_APPEND(anchors, self->anchors.all.items[i]);
  ep_anchor_unused_lambdas(self, bodies, &anchors);
  ep_move_branches_to_conditions(self, counter_positions);

  bool is_partial = ep_measure_branches(self) != 0;
  ep_measure_regions(self, region_stretches);
  ep_count_lines(self, &anchors, region_stretches, is_partial);
  free(counter_positions);
  free(anchors.items);
  free(region_stretches);
  return is_partial ? EP_PARTLY_MEASURED : EP_MEASURED;
}

/// LLVM's tools know a function by its name and hash, and add up all that have
/// the same. So the hash must tell the `main` of one program from that of
/// another, and a static or weak function from its namesake. An inline function
/// must get the same in every object, even in one that was preprocessed first.
static uint64_t hash_identity(const struct ep_function *self,
                              const struct ep_record *record, uint64_t hash) {
  LLVMValueRef function = ep_function_of(record->intrinsic);
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
  unsigned length;
  const char *path =
      LLVMDIFileGetFilename(LLVMDIScopeGetFile(subprogram), &length);
  hash = ep_hash(ep_hash(hash, record->name_hash),
                 ep_hash_base_name(path, length));
  hash = ep_hash(hash, ep_line_of_body(subprogram));
  LLVMLinkage linkage = LLVMGetLinkage(function);
  if (linkage != LLVMLinkOnceODRLinkage && linkage != LLVMWeakODRLinkage &&
      self->locator.text)
    hash = ep_hash(hash, self->locator.text->digest);
  return ep_measured_hash(hash);
}

static enum ep_note measure_located(struct ep_function *self,
                                    struct ep_record *record,
                                    const struct surroundings *module,
                                    struct ep_call_sites *calls) {
  ep_remove_stray_increments(record->intrinsic);
  self->stretches = ep_cut_into_stretches(record->intrinsic);
  self->graph = &self->stretches.graph;
  size_t first_sum = self->mapping->expressions.count;
  enum ep_note note = measure_mapping(self, &module->bodies);
  *calls = ep_find_call_sites(self, &module->name_hashes);

  struct ep_numbers numbers =
      ep_renumber(self->graph, self->mapping, calls, first_sum, record->hash);
  record->hash = numbers.hash = hash_identity(self, record, numbers.hash);
  ep_add_increments(&self->stretches, record->intrinsic, &numbers);
  free(numbers.of_stretches);
  free(self->region_order.items);
  ep_free_anchors(&self->anchors);
  ep_free_evaluation(&self->simulated);
  ep_free_simulation(&self->simulation);
  ep_free_sums(&self->sums);
  ep_free_stretches(&self->stretches);
  return note;
}

static enum ep_note measure(struct ep_record *record,
                            struct surroundings *module,
                            struct ep_call_sites *calls) {
  struct ep_sources *sources = &module->sources;
  LLVMValueRef function = ep_function_of(record->intrinsic);
  if (!ep_is_increment(record->intrinsic))
    return EP_BYTE_COUNTERS;
  if (!LLVMGetSubprogram(function))
    return EP_NO_LOCATIONS;
  if (record->is_in_several_functions)
    return EP_UNUSUAL_CODE;
  ep_repair_files(&record->mapping, record->intrinsic, sources);
  struct ep_function self = {function, .mapping = &record->mapping};
  enum ep_note note =
      ep_make_locator(&self.locator, function, self.mapping, sources);
  if (note == EP_OTHER_LOCATIONS &&
      ep_move_to_use(self.mapping, LLVMGetSubprogram(function), sources)) {
    ep_free_locator(&self.locator);
    note = ep_make_locator(&self.locator, function, self.mapping, sources);
  }
  if (note == EP_MEASURED)
    note = measure_located(&self, record, module, calls);
  ep_free_locator(&self.locator);
  return note;
}

/// A function may have moved to a file that clang had not listed.
static void list_added_sources(LLVMModuleRef module, const ep_records *records,
                               const struct ep_sources *sources) {
  if (sources->names.count == sources->compilers_count)
    return;
  uint64_t hash = ep_add_file_names(module, &sources->names);
  for (size_t i = 0; i < records->count; ++i)
    if (records->items[i].mapping.files.items[0] >= sources->compilers_count)
      records->items[i].file_names_hash = hash;
}

bool ep_measure_lines(LLVMModuleRef module) {
  if (ep_target_of(module) == EP_GPU)
    return false;
  ep_records records = ep_read_records(module);
  if (!records.count)
    return false;
  struct surroundings around = {ep_find_sources(module), ep_find_bodies(module),
                                ep_find_name_hashes(&records)};
  bool changed = false;
  for (size_t i = 0; i < records.count; ++i) {
    struct ep_record *record = &records.items[i];
    if (!record->intrinsic || ep_note_of(&record->mapping) != EP_NO_NOTE)
      continue;
    uint32_t counter_count =
        (uint32_t)ep_constant_operand(record->intrinsic, EP_TOTAL_OPERAND);
    struct ep_call_sites calls = {0};
    ep_set_note(&record->mapping, measure(record, &around, &calls),
                counter_count);
    ep_append_call_sites(&record->mapping, &calls);
    ep_free_call_sites(&calls);
    record->fate = EP_CHANGED;
    changed = true;
  }
  list_added_sources(module, &records, &around.sources);
  ep_write_records(module, records);
  ep_free_sources(&around.sources);
  free(around.bodies.slots);
  free(around.name_hashes.slots);
  return changed;
}
