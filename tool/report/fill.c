// Reads each binary once, and adds it to the model with the counts of all the
// modules that have been traced to it.

#include "report.h"

#include "../coverage/module.h"
#include "../output.h"
#include "../profile/text.h"
#include "binary.h"

/// That a binary is to be in the report, and with whose counts.
struct entry {
  const char *path;
  dev_t device;
  ino_t inode;
  const struct module *module; ///< Null if it has never run.
};

/// Moves a module's counts to `counts`. Fails after a message.
static bool take_counts(struct report *report, const struct module *module,
                        struct counts *counts, struct coverage_map *map) {
  struct counts *own = &report->recordings.items[module->index].counts;
  if (module->is_correlated) {
    const char *text = correlate(report, module);
    if (!text)
      return false;
    read_text_profile(text, own, map);
  }
  absorb_counts(counts, own);
  return true;
}

static void name_losses(struct report *report, const char *path,
                        const struct coverage_map *map, struct losses losses) {
  const char *lost =
      losses.count ? format("%zu function%s left out, such as %s", losses.count,
                            losses.count == 1 ? " is" : "s are", losses.name)
                   : "what follows there is left out";
  if (map->fault || losses.count)
    LEAVE_OUT(report,
              "the coverage mapping of '%s' cannot all be used: %s; %s; build "
              "it again, from clean",
              path, map->fault ? map->fault : losses.fault, lost);
}

/// All the entries are of one file.
static void add_binary(struct report *report, struct model *model,
                       const struct entry *entries, size_t count) {
  struct binary binary = {0};
  struct coverage_map *map = &binary.map;
  struct counts counts = {0};
  struct module_evidence evidence = {entries->path, map, .counts = &counts};
  const char *fault = open_binary(evidence.path, &binary);
  bool is_usable = !fault && (map->records.count || map->fault);
  if (fault)
    LEAVE_OUT(report, "cannot read '%s': %s; it is left out", evidence.path,
              fault);
  else if (!is_usable)
    LEAVE_OUT(report,
              "'%s' has no coverage mapping, and is left out; compile it with "
              "-fcoverage-mapping, and do not strip it",
              evidence.path);

  for (size_t i = 0; is_usable && i < count && entries[i].module; ++i) {
    is_usable = take_counts(report, entries[i].module, &counts, map);
    evidence.has_old_bitmaps = ep_raw_version(entries[i].module->version) == 9;
    evidence.has_hits = ep_counter_size(entries[i].module->version) == 1;
  }
  if (is_usable) {
    struct losses losses = {0};
    instantiations list =
        evaluate_module(evidence, &report->options.paths, &losses);
    name_losses(report, evidence.path, map, losses);
    if (list.count || !(losses.count || map->fault))
      add_module(model,
                 (struct covered_module){
                     evidence.path, .name = name_from_root(
                                        &report->options.paths, evidence.path)},
                 list);
  }
  free_counts(&counts);
  close_binary(&binary);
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

void fill_model(struct report *report, struct model *model) {
  LIST(struct entry) entries = {0};
  for (size_t i = 0; i < report->recordings.count; ++i)
    if (report->recordings.items[i].binary)
      APPEND(entries, entry_for(report->recordings.items[i].binary,
                                report->modules.list.items[i]));
  for (size_t i = 0; i < report->unrun.count; ++i)
    APPEND(entries, entry_for(report->unrun.items[i], NULL));

  // Give each file one name, and then go by those.
  EP_SORT(entries, by_file);
  for (size_t i = 1; i < entries.count; ++i)
    if (is_same_file(&entries.items[i - 1], &entries.items[i]))
      entries.items[i].path = entries.items[i - 1].path;
  EP_SORT(entries, by_path);
  for (size_t first = 0, end = 0; first < entries.count; first = end) {
    show_progress("Laying counts against modules", first, entries.count);
    while (end < entries.count &&
           !by_path(&entries.items[first], &entries.items[end]))
      ++end;
    add_binary(report, model, &entries.items[first], end - first);
  }
  free(entries.items);
}
