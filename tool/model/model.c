#include "model.h"

#include "decisions.h"
#include "functions.h"
#include "lines.h"
#include "support/parallel.h"

#include <inttypes.h>

/// A source while it is being put together.
struct draft {
  struct source source;
  instantiations own; ///< Those that have their own text in it.
  struct shapes shapes;
  bool defines_moved_function; ///< See is_moved.
};

struct drafts {
  const struct model *model;
  EP_LIST(struct draft *) list;
  struct table table;
};

static struct draft *draft_for(struct drafts *drafts,
                               const struct source_path *path) {
  size_t index = index_for(&drafts->table, path->number, drafts->list.count);
  if (index >= drafts->list.count) {
    struct draft *draft = allocate(sizeof *draft);
    *draft = (struct draft){.source = {path->path, .file = path}};
    EP_APPEND(drafts->list, draft);
  }
  return drafts->list.items[index];
}

static void free_source(struct source *source) {
  for (size_t i = 0; i < source->functions.count; ++i)
    free_function(&source->functions.items[i]);
  for (size_t i = 0; i < source->decisions.count; ++i)
    free_decision(&source->decisions.items[i]);
  free(source->lines.items);
  free(source->segments.items);
  free(source->functions.items);
  free(source->branches.items);
  free(source->decisions.items);
}

static bool has_code(const struct source *source) {
  return source->lines.count || source->functions.count;
}

/// Whether a source is to be put together: at first any that is wanted, and at
/// the end only one that several modules have.
static bool is_due(const struct model *model, const struct source_path *path) {
  if (!model->is_finished)
    return path->is_wanted;
  size_t index = find_index(model->by_number, path->number);
  return index != NOT_FOUND && model->sources.items[index].modules.count > 1;
}

/// Even a function that is not due may use a macro from a source that is.
static void share_out_shapes(struct drafts *drafts,
                             const struct instantiation *function) {
  for (uint32_t file = 0; file < function->files.count; ++file) {
    const struct source_path *path = function->files.items[file].source;
    if (!is_due(drafts->model, path))
      continue;
    struct draft *draft = draft_for(drafts, path);
    add_shape(drafts->model, &draft->shapes, function, file);
    draft->defines_moved_function |= file == 1 && is_moved(function);
  }
}

static void add_own(struct draft *draft, struct instantiation *function) {
  EP_APPEND(draft->own, function);
}

static void find_draft_functions(void *drafts, size_t index) {
  struct draft *draft = ((struct drafts *)drafts)->list.items[index];
  unite_functions(&draft->own, &draft->source);
}

static void find_draft_lines(void *context, size_t index) {
  const struct drafts *drafts = context;
  struct source *source = &drafts->list.items[index]->source;
  find_lines(drafts->model, &drafts->list.items[index]->shapes, source);
  source->totals.of[LINES].found = source->lines.count;
  for (size_t i = 0; i < source->lines.count; ++i)
    source->totals.of[LINES].hit += source->lines.items[i].count != 0;
}

/// Frees the drafts, and returns those of their sources that have code.
static sources finish_drafts(struct drafts drafts) {
  sources kept = {0};
  for (size_t i = 0; i < drafts.list.count; ++i) {
    struct draft *draft = drafts.list.items[i];
    if (has_code(&draft->source) || draft->defines_moved_function)
      EP_APPEND(kept, draft->source);
    else
      free_source(&draft->source);
    free(draft);
  }
  free(drafts.list.items);
  return kept;
}

/// Makes the sources that are due and have code. Their lists are in no order,
/// but for lines and segments. Threads may do this for different modules at
/// once.
static sources unite(const struct model *model, instantiations list) {
  struct drafts drafts = {.model = model};
  struct table moved = {0};
  for (size_t i = 0; i < list.count; ++i)
    if (is_moved(list.items[i]))
      add_hash(&moved, list.items[i]->name_hash);
  for (size_t i = 0; i < list.count; ++i) {
    const struct source_path *path = list.items[i]->files.items->source;
    if (list.items[i]->is_unused &&
        find_index(moved, list.items[i]->name_hash) != NOT_FOUND)
      continue;
    if (is_due(model, path))
      add_own(draft_for(&drafts, path), list.items[i]);
    else
      share_out_shapes(&drafts, list.items[i]);
  }
  do_job((struct job){&drafts, drafts.list.count, list.count,
                      .work = find_draft_functions});
  for (size_t i = 0; i < drafts.list.count; ++i) {
    struct draft *draft = drafts.list.items[i];
    for (size_t j = 0; j < draft->own.count; ++j)
      share_out_shapes(&drafts, draft->own.items[j]);
    free(draft->own.items);
  }

  do_job((struct job){&drafts, drafts.list.count, list.count,
                      .work = find_draft_lines});
  free_table(&drafts.table);
  free_table(&moved);
  return finish_drafts(drafts);
}

struct addition {
  struct model *model;
  const struct new_module *modules;
  sources *sources; ///< For each module.
};

static void unite_module(void *addition, size_t index) {
  struct addition *self = addition;
  self->sources[index] = unite(self->model, self->modules[index].functions);
}

/// What the first module has of a source is final, unless another has it too.
static void take_module(void *addition, size_t index) {
  struct addition *self = addition;
  struct model *model = self->model;
  struct covered_module module = self->modules[index].module;
  EP_FOR_EACH (it, self->sources[index]) {
    add_totals(&module.totals, &it->totals);
    size_t first =
        index_for(&model->by_number, it->file->number, model->sources.count);
    if (first >= model->sources.count)
      EP_APPEND(model->sources, *it);
    else
      free_source(it);
    EP_APPEND(model->sources.items[first].modules,
              (uint32_t)model->modules.count);
  }
  free(self->sources[index].items);
  EP_APPEND(model->modules, module);
  absorb_all(&model->instantiations, &model->by_key,
             self->modules[index].functions);
}

void add_modules(struct model *model, const struct new_module *modules,
                 size_t count) {
  struct addition self = {model, modules, ep_allocate(count, sizeof(sources))};
  size_t functions = 0;
  for (size_t i = 0; i < count; ++i)
    functions += modules[i].functions.count;
  do_job((struct job){&self, count, functions, unite_module, take_module});
  free(self.sources);
}

static void unite_shared_sources(struct model *model) {
  sources all = unite(model, model->instantiations);
  EP_FOR_EACH (it, all) {
    struct source *first =
        &model->sources.items[find_index(model->by_number, it->file->number)];
    it->modules = first->modules;
    free_source(first);
    *first = *it;
  }
  free(all.items);
}

static int by_path(const void *left, const void *right) {
  return strcmp(((const struct source *)left)->path,
                ((const struct source *)right)->path);
}

static int by_start(const void *left, const void *right) {
  return ep_compare_positions(((const struct function *)left)->start,
                              ((const struct function *)right)->start);
}

static int by_branch_range(const void *left, const void *right) {
  const struct branch *a = left, *b = right;
  int order = compare_ranges(a->range, b->range);
  return order ? order : EP_COMPARE(a->number, b->number);
}

static int by_decision_range(const void *left, const void *right) {
  const struct decision *a = left, *b = right;
  int order = compare_ranges(a->range, b->range);
  return order ? order : EP_COMPARE(a->logic, b->logic);
}

static void drop_empty_sources(sources *all) {
  size_t kept = 0;
  for (size_t i = 0; i < all->count; ++i)
    if (has_code(&all->items[i])) {
      all->items[kept++] = all->items[i];
    } else {
      free_source(&all->items[i]);
      free(all->items[i].modules.items);
    }
  all->count = kept;
}

static bool is_derived(const struct function *function) {
  for (size_t i = 0; i < function->instantiations.count; ++i) {
    const struct instantiation *it = function->instantiations.items[i];
    if (!it->is_unused && (!it->has_marks || it->has_derived_branch))
      return true;
  }
  return false;
}

/// Such a source may have no counts at all.
static void add_changed_sources(struct model *model,
                                const struct paths *paths) {
  size_t sorted = model->sources.count;
  for (size_t i = 0; i < paths->changed.count; ++i) {
    const struct source_path *file = paths->changed.items[i];
    struct source empty = {file->path, .file = file};
    if (!sorted ||
        !bsearch(&empty, model->sources.items, sorted, sizeof empty, by_path))
      EP_APPEND(model->sources, empty);
  }
  if (model->sources.count > sorted)
    EP_SORT(model->sources, by_path);
  model->changed_sources = paths->changed.count;
}

void finish_model(struct model *model, const struct paths *paths) {
  model->is_finished = true;
  unite_shared_sources(model);
  drop_empty_sources(&model->sources);
  EP_SORT(model->sources, by_path);
  add_changed_sources(model, paths);
  for (size_t i = 0; i < model->sources.count; ++i) {
    struct source *source = &model->sources.items[i];
    SORT_IF_NEEDED(source->functions, by_start);
    SORT_IF_NEEDED(source->branches, by_branch_range);
    SORT_IF_NEEDED(source->decisions, by_decision_range);
    add_totals(&model->totals, &source->totals);
    for (size_t j = 0; j < source->functions.count; ++j)
      model->derived_functions += is_derived(&source->functions.items[j]);
  }
  for (size_t i = 0; i < model->instantiations.count; ++i) {
    struct instantiation *it = model->instantiations.items[i];
    for (size_t j = 0; j < it->decisions.count; ++j)
      find_covered_conditions(&it->decisions.items[j]);
  }
}

struct source *source_for(const struct model *model,
                          const struct source_path *file) {
  return file && model->sources.count
             ? bsearch(&(struct source){.path = file->path},
                       model->sources.items, model->sources.count,
                       sizeof *model->sources.items, by_path)
             : NULL;
}

int by_line_number(const void *left, const void *right) {
  return EP_COMPARE(((const struct line *)left)->number,
                    ((const struct line *)right)->number);
}

size_t first_line_from(const struct source *source, uint32_t number) {
  return ep_lower_bound(&(struct line){.number = number}, source->lines.items,
                        source->lines.count, sizeof(struct line),
                        by_line_number);
}

line_ranges missed_lines(const struct source *source, bool only_changed) {
  line_ranges missed = {0};
  bool goes_on = false;
  for (size_t i = 0; i < source->lines.count; ++i) {
    struct line it = source->lines.items[i];
    bool is_missed =
        !it.count && (!only_changed || has_line(source->changed, it.number));
    if (is_missed && goes_on)
      missed.items[missed.count - 1].last = it.number;
    else if (is_missed)
      EP_APPEND(missed, (struct line_range){it.number, it.number});
    goes_on = is_missed;
  }
  return missed;
}

void add_totals(struct totals *sum, const struct totals *more) {
  for (enum measure it = 0; it < MEASURES; ++it)
    add_ratio(&sum->of[it], more->of[it]);
}
