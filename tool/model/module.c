#include "module.h"

#include "support/parallel.h"
#include "versions.h"

#include "mapping/call_sites.h"
#include "mapping/evaluate.h"

#include <inttypes.h>

/// What becomes of a record.
struct task {
  const struct ep_function_record *record;
  struct instantiation *function; ///< Null if it is not to be in the report.
  const char *fault;              ///< Null, or why that is a loss.
  bool has_open_call;
};

enum { TASKS_A_BATCH = 64 };

struct evaluation {
  struct module_evidence module;
  struct paths *paths;
  /// The files of the units that have been resolved, by unit and index.
  struct table file_table;
  EP_LIST(const struct source_path *) files;
  /// The names of functions that have run in a form that has no mapping.
  struct table unmapped;
  EP_LIST(struct task) tasks;
};

static void find_unmapped(struct evaluation *self) {
  const struct counts *counts = self->module.counts;
  bool *is_mapped = allocate(counts->functions.count);
  for (size_t i = 0; i < self->module.map->records.count; ++i) {
    const struct ep_function_record *it = &self->module.map->records.items[i];
    const struct function_counts *function =
        find_counts(counts, it->name_hash, it->function_hash);
    if (function)
      is_mapped[function - counts->functions.items] = true;
  }
  for (size_t i = 0; i < counts->functions.count; ++i)
    if (!is_mapped[i] && has_run(&counts->functions.items[i]))
      add_hash(&self->unmapped, counts->functions.items[i].name_hash);
  free(is_mapped);
}

const struct source_path *
source_in_unit(struct paths *paths, const char *binary,
               struct coverage_map *map,
               const struct ep_function_record *record, uint32_t file) {
  const struct unit *unit = unit_of(map, record);
  struct source_path *source = resolve_source(
      paths, unit->has_folder && file ? *unit->files.items : (struct bytes){0},
      unit->files.items[file], binary);
  const struct source_path *as_built = source;
  struct digests built;
  for (size_t i = 0;
       as_built == source && digests_of(map, record, file, i, &built); ++i)
    as_built = source_as_built(paths, source, built, binary);
  return as_built;
}

static uint64_t file_key(const struct ep_function_record *record,
                         uint64_t file) {
  return ep_hash(record->file_names_hash, file);
}

/// Null if the unit has no such file.
static const struct source_path *
source_of(struct evaluation *self, const struct ep_function_record *record,
          uint64_t file) {
  size_t index =
      index_for(&self->file_table, file_key(record, file), self->files.count);
  if (index < self->files.count)
    return self->files.items[index];
  const struct unit *unit = unit_of(self->module.map, record);
  return EP_APPEND(self->files,
                   unit && file < unit->files.count
                       ? source_in_unit(self->paths, self->module.path,
                                        self->module.map, record,
                                        (uint32_t)file)
                       : NULL);
}

/// It reads only the files that the mapping starts with, and resolves them.
static bool may_be_wanted(struct evaluation *self,
                          const struct ep_function_record *record) {
  struct bytes rest = {record->mapping, record->mapping_size};
  uint64_t count = take_number(&rest);
  bool may = !count || count > rest.size;
  for (uint64_t i = 0; i < count && rest.size; ++i) {
    const struct source_path *source =
        source_of(self, record, take_number(&rest));
    may |= !source || source->is_wanted;
  }
  return may;
}

static const char *find_sources(const struct evaluation *self,
                                const struct ep_function_record *record,
                                const struct ep_mapping *mapping,
                                struct instantiation *function) {
  for (size_t i = 0; i < mapping->files.count; ++i) {
    size_t index =
        find_index(self->file_table, file_key(record, mapping->files.items[i]));
    if (index == NOT_FOUND || !self->files.items[index])
      return "the name of a source file is missing";
    EP_APPEND(function->files,
              (struct function_file){.source = self->files.items[index]});
  }
  return NULL;
}

char *name_for(struct coverage_map *map, uint64_t name_hash) {
  struct bytes name = name_of(map, name_hash);
  return name.size ? text_of(name)
                   : g_strdup_printf("unnamed_%016" PRIx64, name_hash);
}

static bool has_open_call(const struct ep_mapping *mapping,
                          const struct function_counts *counts) {
  struct ep_call_sites sites;
  struct ep_evaluation values;
  ep_read_call_sites(mapping, &sites);
  ep_evaluate(mapping, counts->counters, counts->counter_count, &values);
  bool has = false;
  for (size_t i = 0; i < sites.list.count; ++i)
    has |= ep_value_of(&values, sites.list.items[i].begun) >
           ep_value_of(&values, sites.list.items[i].finished);
  ep_free_evaluation(&values);
  ep_free_call_sites(&sites);
  return has;
}

static void evaluate_record(const struct evaluation *self, struct task *task) {
  const struct ep_function_record *record = task->record;
  struct function_evidence evidence = {
      find_counts(self->module.counts, record->name_hash,
                  record->function_hash),
      self->module.has_old_bitmaps, self->module.has_hits};
  struct instantiation *function = allocate(sizeof *function);
  function->name_hash = record->name_hash;
  struct ep_mapping mapping;
  const char *fault =
      ep_decode_mapping(record->mapping, record->mapping_size, &mapping);
  if (!fault)
    fault = find_sources(self, record, &mapping, function);
  bool is_kept = !fault && (has_wanted_text(function) || !mapping.files.count);
  if (is_kept)
    fault = evaluate_instantiation(function, &mapping, evidence);
  task->has_open_call = is_kept && self->module.has_open_calls &&
                        evidence.counts &&
                        has_open_call(&mapping, evidence.counts);
  ep_free_mapping(&mapping);

  // To show it as never run would be false.
  if (is_kept && !fault &&
      (evidence.counts
           ? function->is_unused && has_run(evidence.counts)
           : find_index(self->unmapped, record->name_hash) != NOT_FOUND)) {
    is_kept = false;
    if (!function->is_unused)
      fault = "it has run in a form that was compiled without a mapping";
  }
  task->fault = fault;
  if (is_kept && !fault)
    task->function = function;
  else
    free_instantiation(function);
}

struct batch {
  const struct evaluation *evaluation;
  size_t first_task;
};

static void evaluate_batch(void *batches, size_t index) {
  struct batch batch = ((struct batch *)batches)[index];
  const struct evaluation *self = batch.evaluation;
  size_t end = MIN(batch.first_task + TASKS_A_BATCH, self->tasks.count);
  for (size_t i = batch.first_task; i < end; ++i)
    evaluate_record(self, &self->tasks.items[i]);
}

static instantiations gather_results(const struct evaluation *self,
                                     struct losses *losses) {
  instantiations list = {0};
  struct table seen = {0};
  for (size_t i = 0; i < self->tasks.count; ++i) {
    struct task task = self->tasks.items[i];
    struct instantiation *it = task.function;
    if (task.has_open_call)
      *self->module.has_open_calls = true;
    if (task.fault && !losses->count++) {
      losses->name = name_for(self->module.map, task.record->name_hash);
      losses->fault = task.fault;
    }
    // An archive, or a partial link, repeats the records of inline functions.
    if (it &&
        add_hash(&seen, ep_hash(ep_hash(it->key, task.record->function_hash),
                                it->is_unused)))
      EP_APPEND(list, it)->name = name_for(self->module.map, it->name_hash);
    else if (it)
      free_instantiation(it);
  }
  free_table(&seen);
  return list;
}

struct evaluation *plan_evaluation(struct module_evidence module,
                                   struct paths *paths) {
  struct evaluation *self = allocate(sizeof *self);
  *self = (struct evaluation){module, .paths = paths};
  find_unmapped(self);
  EP_FOR_EACH (it, module.map->records)
    if ((!module.known ||
         find_index(*module.known, it->name_hash) == NOT_FOUND) &&
        may_be_wanted(self, it))
      EP_APPEND(self->tasks, (struct task){.record = it});
  return self;
}

void run_evaluations(struct evaluation *const *all, size_t count) {
  EP_LIST(struct batch) batches = {0};
  size_t functions = 0;
  for (size_t i = 0; i < count; ++i) {
    size_t tasks = all[i] ? all[i]->tasks.count : 0;
    for (size_t first = 0; first < tasks; first += TASKS_A_BATCH)
      EP_APPEND(batches, (struct batch){all[i], first});
    functions += tasks;
  }
  do_job((struct job){batches.items, batches.count, functions,
                      .work = evaluate_batch});
  free(batches.items);
}

instantiations finish_evaluation(struct evaluation *self,
                                 struct losses *losses) {
  instantiations list = gather_results(self, losses);
  free(self->tasks.items);
  free(self->files.items);
  free_table(&self->file_table);
  free_table(&self->unmapped);
  free(self);
  return list;
}

instantiations evaluate_module(struct module_evidence module,
                               struct paths *paths, struct losses *losses) {
  struct evaluation *self = plan_evaluation(module, paths);
  run_evaluations(&self, 1);
  return finish_evaluation(self, losses);
}

static bool may_have_lines(const struct ep_function_record *record,
                           struct line_range lines) {
  struct ep_mapping mapping;
  bool may = ep_decode_mapping(record->mapping, record->mapping_size, &mapping);
  for (size_t i = 0; !may && i < mapping.regions.count; ++i)
    may = mapping.regions.items[i].start.line <= lines.last &&
          mapping.regions.items[i].end.line >= lines.first;
  ep_free_mapping(&mapping);
  return may;
}

struct table list_wanted_functions(struct module_evidence module,
                                   struct paths *paths,
                                   struct line_range lines) {
  struct evaluation self = {.module = module, .paths = paths};
  struct table names = {0};
  for (size_t i = 0; i < module.map->records.count; ++i)
    if (may_be_wanted(&self, &module.map->records.items[i]) &&
        may_have_lines(&module.map->records.items[i], lines))
      add_hash(&names, module.map->records.items[i].name_hash);
  free(self.files.items);
  free_table(&self.file_table);
  return names;
}
