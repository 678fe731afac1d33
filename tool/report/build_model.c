#include "build_model.h"

#include "binary/open_binary.h"
#include "formats/names.h"
#include "model/module.h"
#include "model/pruning.h"
#include "profdata.h"
#include "profile/text_format.h"
#include "support/terminal.h"

/// That a binary is to be in the report, and with whose counts.
struct entry {
  const char *path;
  dev_t device;
  ino_t inode;
  const struct module *module; ///< Null if it has never run.
};

/// Moves a module's counts to `counts`. Fails after a message.
static bool take_counts(struct evidence *evidence, const struct module *module,
                        struct counts *counts, struct coverage_map *map) {
  struct counts *own =
      &evidence->recordings.of_modules.items[module->index].counts;
  if (module->is_correlated) {
    const char *text = correlate(evidence, module);
    if (!text)
      return false;
    read_text_profile(text, own, map);
  }
  absorb_counts(counts, own);
  return true;
}

static void name_losses(const char *path, const struct coverage_map *map,
                        struct losses losses) {
  const char *lost =
      losses.count
          ? g_strdup_printf("%zu function%s left out, such as %s", losses.count,
                            losses.count == 1 ? " is" : "s are", losses.name)
          : "what follows there is left out";
  if (map->fault || losses.count)
    leave_out("the coverage mapping of '%s' cannot all be used: %s; %s; build "
              "it again, from clean",
              path, map->fault ? map->fault : losses.fault, lost);
}

/// All the entries are of one file. Returns whether the module gets a row.
static bool read_binary(struct evidence *evidence, const struct entry *entries,
                        size_t count, instantiations *list) {
  struct binary binary = {.map.skips_names =
                              evidence->request->only_lines.first};
  struct coverage_map *map = &binary.map;
  struct counts counts = {0};
  struct module_evidence own = {entries->path, map, .counts = &counts};
  const char *fault = open_binary(own.path, &binary);
  bool is_usable = !fault && (map->records.count || map->fault);
  if (fault)
    leave_out("cannot read '%s': %s; it is left out", own.path, fault);
  else if (!is_usable)
    leave_out("'%s' has no coverage mapping, and is left out; compile it with "
              "-fcoverage-mapping, and do not strip it",
              own.path);

  for (size_t i = 0; is_usable && i < count && entries[i].module; ++i) {
    is_usable = take_counts(evidence, entries[i].module, &counts, map);
    own.has_old_bitmaps = ep_raw_version(entries[i].module->version) == 9;
    own.has_hits = has_hits(entries[i].module);
  }
  if (is_usable) {
    struct losses losses = {0};
    own.has_open_calls =
        evidence->request->html ? &evidence->has_open_calls : NULL;
    *list = evaluate_module(own, &evidence->request->paths, &losses);
    name_losses(own.path, map, losses);
    is_usable = list->count || !(losses.count || map->fault);
  }
  free_counts(&counts);
  close_binary(&binary);
  return is_usable;
}

/// Where some of a module comes from: a binary, or else a saved report.
struct origin {
  const char *name;
  const struct entry *entries;
  size_t entry_count;
  const struct shard *shard;
  const struct saved_module *saved;
};

typedef EP_LIST(struct origin) origins;

static bool read_origin(struct evidence *evidence, const struct origin *origin,
                        instantiations *list) {
  if (!origin->shard)
    return read_binary(evidence, origin->entries, origin->entry_count, list);
  const char *fault = read_saved_module(origin->shard, origin->saved, list);
  if (fault)
    leave_out("cannot read all of '%s' from '%s': %s; the rest is left out, so "
              "save or copy it again",
              origin->name, origin->shard->path, fault);
  return !fault || list->count;
}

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

static void add_named_module(struct evidence *evidence, struct model *model,
                             struct saver *saver, struct covered_module module,
                             instantiations all) {
  drop_foreign_branches(all);
  if (saver)
    save_module(saver, module.name, all);
  apply_exclusions(evidence->request, all);
  add_module(model, module, all);
}

/// All the origins have one name.
static void add_origins(struct evidence *evidence, struct model *model,
                        struct saver *saver, const struct origin *first,
                        const struct origin *end) {
  instantiations all = {0};
  struct table by_key = {0};
  bool has_row = false;
  for (const struct origin *it = first; it < end; ++it) {
    instantiations list = {0};
    has_row |= read_origin(evidence, it, &list);
    absorb_all(&all, &by_key, list);
  }
  free_table(&by_key);
  if (!has_row)
    return;
  const char *name = first->name;
  const char *path =
      first->entries ? first->entries->path
      : *name == '/'
          ? name
          : g_build_filename(evidence->request->paths.root, name, NULL);
  add_named_module(evidence, model, saver,
                   (struct covered_module){path, .name = name}, all);
}

/// Such an archive may be anyone's, so one that cannot be read is no fault.
static void add_archives(struct evidence *evidence, struct model *model,
                         struct saver *saver) {
  struct paths *paths = &evidence->request->paths;
  struct table known = {0};
  size_t noted = 0;
  for (size_t i = 0; i < evidence->binaries.archives.count; ++i) {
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
          evidence, model, saver,
          (struct covered_module){path, .name = name_from_root(paths, path)},
          all);
  }
  free_table(&known);
}

static struct entry entry_for(const char *path, const struct module *module) {
  struct stat status = {0};
  stat(path, &status); // If this fails, so will the reading.
  return (struct entry){path, status.st_dev, status.st_ino, module};
}

static bool is_same_file(const struct entry *a, const struct entry *b) {
  return a->device == b->device && a->inode == b->inode && a->inode;
}

static int by_path(const void *left, const void *right) {
  return strcmp(((const struct entry *)left)->path,
                ((const struct entry *)right)->path);
}

static int by_file(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  return a->device != b->device ? EP_COMPARE(a->device, b->device)
         : a->inode != b->inode ? EP_COMPARE(a->inode, b->inode)
                                : by_path(a, b);
}

/// Returns the entries that they point to.
static struct entry *list_binaries(const struct evidence *evidence,
                                   origins *all) {
  EP_LIST(struct entry) entries = {0};
  for (size_t i = 0; i < evidence->recordings.of_modules.count; ++i)
    if (evidence->binaries.of_modules[i].path)
      EP_APPEND(entries, entry_for(evidence->binaries.of_modules[i].path,
                                   evidence->recordings.modules.list.items[i]));
  for (size_t i = 0; i < evidence->binaries.unrun.count; ++i)
    EP_APPEND(entries, entry_for(evidence->binaries.unrun.items[i], NULL));

  // Give each file one name, and then go by those.
  EP_SORT(entries, by_file);
  for (size_t i = 1; i < entries.count; ++i)
    if (is_same_file(&entries.items[i - 1], &entries.items[i]))
      entries.items[i].path = entries.items[i - 1].path;
  EP_SORT(entries, by_path);
  for (size_t first = 0, end = 0; first < entries.count; first = end) {
    while (end < entries.count &&
           !by_path(&entries.items[first], &entries.items[end]))
      ++end;
    EP_APPEND(*all, (struct origin){name_from_root(&evidence->request->paths,
                                                   entries.items[first].path),
                                    &entries.items[first],
                                    .entry_count = end - first});
  }
  return entries.items;
}

/// A binary comes before the saved reports.
static int by_name(const void *left, const void *right) {
  const struct origin *a = left, *b = right;
  int order = strcmp(a->name, b->name);
  return order ? order
               : strcmp(a->shard ? a->shard->path : "",
                        b->shard ? b->shard->path : "");
}

struct model *build_model(struct evidence *evidence, struct model empty,
                          struct saver *saver) {
  struct model *model = allocate(sizeof *model);
  *model = empty;
  origins all = {0};
  struct entry *entries = list_binaries(evidence, &all);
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
    add_origins(evidence, model, saver, &all.items[first], &all.items[end]);
  }
  add_archives(evidence, model, saver);
  free(all.items);
  free(entries);
  show_progress("Uniting sources", 0, 0);
  finish_model(model, &evidence->request->paths);
  return model;
}
