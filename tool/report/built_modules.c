#include "built_modules.h"

#include "binary/open_binary.h"
#include "model/module.h"
#include "profdata.h"
#include "profile/text_format.h"
#include "support/parallel.h"
#include "support/terminal.h"

/// That a binary is to be in the report, and with whose counts.
struct entry {
  const char *path;
  dev_t device;
  ino_t inode;
  const struct module *module; ///< Null if it has never run.
};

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

static int by_name(const void *left, const void *right) {
  const struct built_module *a = left, *b = right;
  int order = strcmp(a->name, b->name);
  return order ? order : strcmp(a->path, b->path);
}

built_modules list_built_modules(const struct evidence *evidence) {
  EP_LIST(struct entry) entries = {0};
  for (size_t i = 0; i < evidence->recordings.of_modules.count; ++i)
    if (evidence->binaries.of_modules[i].path)
      EP_APPEND(entries, entry_for(evidence->binaries.of_modules[i].path,
                                   evidence->recordings.modules.list.items[i]));
  EP_FOR_EACH (it, evidence->binaries.unrun)
    EP_APPEND(entries, entry_for(*it, NULL));

  // Give each file one name, and then go by those.
  EP_SORT(entries, by_file);
  for (size_t i = 1; i < entries.count; ++i)
    if (is_same_file(&entries.items[i - 1], &entries.items[i]))
      entries.items[i].path = entries.items[i - 1].path;
  EP_SORT(entries, by_path);
  built_modules all = {0};
  EP_FOR_EACH (it, entries) {
    if (it == entries.items || by_path(it - 1, it))
      EP_APPEND(all, (struct built_module){
                         it->path, .name = name_from_root(
                                       &evidence->request->paths, it->path)});
    if (it->module)
      EP_APPEND(all.items[all.count - 1].recorded, it->module);
  }
  free(entries.items);
  EP_SORT(all, by_name);
  return all;
}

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

/// What is open while a module is read.
struct reading {
  struct built_module *module;
  struct binary binary;
  struct counts counts;
};

/// Returns null after a message.
static struct evaluation *begin_reading(struct evidence *evidence,
                                        struct reading *self) {
  struct coverage_map *map = &self->binary.map;
  map->skips_names = evidence->request->only_lines.first;
  struct module_evidence own = {
      self->module->path, map, &self->counts,
      .has_open_calls =
          evidence->request->html ? &evidence->has_open_calls : NULL};
  const char *fault = open_binary(own.path, &self->binary);
  if (fault) {
    leave_out("cannot read '%s': %s; it is left out", own.path, fault);
    return NULL;
  }
  if (!map->records.count && !map->fault) {
    leave_out("'%s' has no coverage mapping, and is left out; compile it with "
              "-fcoverage-mapping, and do not strip it",
              own.path);
    return NULL;
  }
  EP_FOR_EACH (it, self->module->recorded) {
    if (!take_counts(evidence, *it, &self->counts, map))
      return NULL;
    own.has_old_bitmaps = ep_raw_version((*it)->version) == 9;
    own.has_hits = has_hits(*it);
  }
  return plan_evaluation(own, &evidence->request->paths);
}

static void end_reading(struct reading *self, struct evaluation *evaluation) {
  struct built_module *module = self->module;
  if (evaluation) {
    struct losses losses = {0};
    module->functions = finish_evaluation(evaluation, &losses);
    name_losses(module->path, &self->binary.map, losses);
    module->has_row =
        module->functions.count || !(losses.count || self->binary.map.fault);
  }
  module->is_read = true;
  free((void *)module->recorded.items);
  free_counts(&self->counts);
  close_binary(&self->binary);
}

void read_built_modules(struct evidence *evidence, struct built_module *first,
                        const struct built_module *end) {
  enum { MOST_OPEN = 128 };
  struct reading readings[MOST_OPEN];
  struct evaluation *evaluations[MOST_OPEN] = {0};
  size_t count = 0;
  for (size_t functions = 0; first + count != end && count < MOST_OPEN &&
                             functions < FUNCTIONS_FOR_ALL_THREADS;
       ++count) {
    readings[count] = (struct reading){.module = first + count};
    evaluations[count] = begin_reading(evidence, &readings[count]);
    functions += readings[count].binary.map.records.count;
  }
  run_evaluations(evaluations, count);
  for (size_t i = 0; i < count; ++i)
    end_reading(&readings[i], evaluations[i]);
}
