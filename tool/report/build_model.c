#include "build_model.h"

#include "binary/open_binary.h"
#include "built_modules.h"
#include "formats/names.h"
#include "model/module.h"
#include "model/pruning.h"
#include "support/parallel.h"
#include "support/terminal.h"

/// Where some of a module comes from: a binary, or else a saved report.
struct origin {
  const char *name;
  struct built_module *built;
  const struct shard *shard;
  const struct saved_module *saved;
};

typedef EP_LIST(struct origin) origins;

static void apply_exclusions(const struct request *request,
                             instantiations all) {
  patterns functions = request->paths.rules.functions;
  strings names = {0};
  for (size_t i = 0; functions.count && i < all.count; ++i)
    EP_APPEND(names, all.items[i]->name);
  if (names.count)
    make_readable(names, find_installation().builds);
  exclude_functions(all, functions, names);
  free((void *)names.items);
  exclude_ways_in(all);
}

struct builder {
  struct evidence *evidence;
  struct model *model;
  struct saver *saver;
  built_modules built;
  /// Small modules wait until together they are worth some threads.
  EP_LIST(struct new_module) waiting;
  size_t waiting_functions;
};

static bool read_origin(struct builder *self, const struct origin *origin,
                        instantiations *list) {
  if (origin->built) {
    if (!origin->built->is_read)
      read_built_modules(self->evidence, origin->built, EP_END(self->built));
    *list = origin->built->functions;
    return origin->built->has_row;
  }
  const char *fault = read_saved_module(origin->shard, origin->saved, list);
  if (fault)
    leave_out("cannot read all of '%s' from '%s': %s; the rest is left out, so "
              "save or copy it again",
              origin->name, origin->shard->path, fault);
  return !fault || list->count;
}

static void add_waiting(struct builder *self) {
  add_modules(self->model, self->waiting.items, self->waiting.count);
  self->waiting.count = self->waiting_functions = 0;
}

static void add_named_module(struct builder *self, struct covered_module module,
                             instantiations all) {
  drop_foreign_branches(all);
  if (self->saver)
    save_module(self->saver, module.name, all);
  apply_exclusions(self->evidence->request, all);
  bool is_large = all.count / FUNCTIONS_FOR_A_THREAD > 1;
  if (is_large)
    add_waiting(self);
  EP_APPEND(self->waiting, (struct new_module){module, all});
  self->waiting_functions += all.count;
  if (is_large || self->waiting_functions >= FUNCTIONS_FOR_ALL_THREADS)
    add_waiting(self);
}

/// All the origins have one name.
static void add_origins(struct builder *self, const struct origin *first,
                        const struct origin *end) {
  instantiations all = {0};
  struct table by_key = {0};
  bool has_row = false;
  for (const struct origin *it = first; it < end; ++it) {
    instantiations list = {0};
    has_row |= read_origin(self, it, &list);
    absorb_all(&all, &by_key, list);
  }
  free_table(&by_key);
  if (!has_row)
    return;
  const char *name = first->name;
  const char *path =
      first->built ? first->built->path
      : *name == '/'
          ? name
          : g_build_filename(self->evidence->request->paths.root, name, NULL);
  add_named_module(self, (struct covered_module){path, .name = name}, all);
}

/// Such an archive may be anyone's, so one that cannot be read is no fault.
static void add_archives(struct builder *self) {
  struct evidence *evidence = self->evidence;
  const struct model *model = self->model;
  struct paths *paths = &evidence->request->paths;
  struct table known = {0};
  size_t noted = 0;
  for (size_t i = 0; i < evidence->binaries.archives.count; ++i) {
    add_waiting(self);
    for (; noted < model->instantiations.count; ++noted)
      add_hash(&known, model->instantiations.items[noted]->name_hash);
    const char *path = evidence->binaries.archives.items[i];
    struct binary binary = {0};
    struct counts none = {0};
    instantiations all = {0};
    if (!open_binary(path, &binary))
      absorb_all(
          &all, &(struct table){0},
          evaluate_module((struct module_evidence){path, &binary.map, &none,
                                                   .known = &known},
                          paths, &(struct losses){0}));
    close_binary(&binary);
    if (all.count)
      add_named_module(
          self,
          (struct covered_module){path, .name = name_from_root(paths, path)},
          all);
  }
  free_table(&known);
}

/// A binary comes before the saved reports.
static int by_name(const void *left, const void *right) {
  const struct origin *a = left, *b = right;
  int order = strcmp(a->name, b->name);
  if (!order)
    order =
        strcmp(a->shard ? a->shard->path : "", b->shard ? b->shard->path : "");
  return order ? order : EP_COMPARE(a->built, b->built);
}

struct model *build_model(struct evidence *evidence, struct model empty,
                          struct saver *saver) {
  struct model *model = allocate(sizeof *model);
  *model = empty;
  struct builder self = {evidence, model, saver,
                         .built = list_built_modules(evidence)};
  origins all = {0};
  EP_FOR_EACH (it, self.built)
    EP_APPEND(all, (struct origin){it->name, .built = it});
  for (size_t i = 0; i < evidence->shards.count; ++i) {
    const struct shard *it = evidence->shards.items[i];
    for (size_t j = 0; j < it->modules.count; ++j)
      EP_APPEND(all, (struct origin){it->modules.items[j].name, .shard = it,
                                     .saved = &it->modules.items[j]});
  }
  EP_SORT(all, by_name);
  for (size_t first = 0, end = 0; first < all.count; first = end) {
    show_progress("Laying counts against modules", first, all.count);
    while (end < all.count &&
           !strcmp(all.items[first].name, all.items[end].name))
      ++end;
    add_origins(&self, &all.items[first], &all.items[end]);
  }
  add_archives(&self);
  add_waiting(&self);
  free(self.waiting.items);
  free(all.items);
  free(self.built.items);
  show_progress("Uniting sources", 0, 0);
  finish_model(model, &evidence->request->paths);
  return model;
}
