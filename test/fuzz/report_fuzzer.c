// libFuzzer target for a whole report: from a binary's sections and a profile,
// through the model, to every format.
//
// An input is a profile and then the contents of three sections, with a
// separator between them. Nothing in it is compressed, and a record's hash of
// its file names is put right, so that most changes reach the model.

#include "binary/sections.h"
#include "formats/formats.h"
#include "formats/html/site.h"
#include "model/module.h"
#include "profile/folded.h"
#include "saved/function_codec.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const char separator[] = "<next>";

static struct bytes take_part(struct bytes *rest) {
  const uint8_t *end = rest->start ? memmem(rest->start, rest->size, separator,
                                            strlen(separator))
                                   : NULL;
  if (!end)
    return take_bytes(rest, rest->size);
  struct bytes part = take_bytes(rest, (size_t)(end - rest->start));
  take_bytes(rest, strlen(separator));
  return part;
}

static void read_counts(struct bytes file, struct counts *counts) {
  static struct reader reader;
  int fd = memfd_create("profile", 0);
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
  if (write(fd, file.start, file.size) != (ssize_t)file.size ||
      open_reader(&reader, path))
    abort();
  struct chunks chunks = {.reader = &reader};
  for (struct chunk chunk; next_chunk(&chunks, &chunk);)
    if (!*chunk.fault)
      add_profile_counts(counts, &(struct module){0}, &reader, &chunk.profile);
  close_reader(&reader);
  close(fd);
}

static void read_map(struct bytes rest, struct coverage_map *map) {
  struct section sections[] = {
      {"__llvm_covmap"}, {"__llvm_prf_names"}, {"__llvm_covfun"}};
  for (size_t i = 0; i < G_N_ELEMENTS(sections); ++i) {
    struct bytes part = take_part(&rest);
    sections[i] = (struct section){sections[i].name, 0, part.size, part.start};
  }
  add_to_map(map,
             &(struct object){.file.size = SIZE_MAX,
                              .sections = {sections, G_N_ELEMENTS(sections)}});
  for (size_t i = 0; map->units.count && i < map->records.count; ++i)
    map->records.items[i].file_names_hash =
        hash_like_llvm(map->units.items->packed);
}

/// Every source is shown with the same text.
static void write_pages(const struct model *model, FILE *to) {
  static struct site site = {.bare_texts.wants_code = true};
  static struct source_page page = {.site = &site, .id_prefix = ""};
  if (!page.text.lines.count) {
    page.text = read_text(__FILE__);
    page.code = bare_code_of(&page.text);
  }
  site.model = model;
  page.to = to;
  for (size_t i = 0; i < model->sources.count; ++i) {
    page.source = &model->sources.items[i];
    strings names = {0};
    for (size_t j = 0; j < page.source->functions.count; ++j)
      EP_APPEND(names, page.source->functions.items[j].names.items[0].name);
    put_source(&page, names.items, "", NULL);
  }
}

/// Half of the time, this changes one byte.
static struct bytes spoil(GString *bytes, uint64_t damage) {
  if (damage % 2)
    ((uint8_t *)bytes->str)[(damage >> 16) % bytes->len] ^= damage >> 8;
  return (struct bytes){(uint8_t *)bytes->str, bytes->len};
}

/// Adds the counts again, as a test's.
static void refold(struct counts *counts, uint64_t damage) {
  struct sum sum = {&(struct module){.version = EP_RAW_VERSION}, *counts};
  folded_modules parts = {0};
  unfold_file(spoil(fold_sums(&(struct sums){{&sum, 1}}), damage), "",
              &(struct modules){0}, &parts);
  for (size_t i = 0; i < parts.count; ++i)
    add_folded_counts(counts, parts.items[i], test_named("test"));
}

/// Appends each again, as from a saved report.
static instantiations repack(instantiations list, uint64_t damage) {
  for (size_t i = 0, count = list.count; i < count; ++i) {
    const struct instantiation *it = list.items[i];
    struct legend legend = {0};
    for (size_t j = 0; j < it->files.count; ++j) {
      index_for(&legend.source_table, it->files.items[j].source->number + 1, j);
      EP_APPEND(legend.sources,
                (struct source_path *)it->files.items[j].source);
    }
    GString *bytes = g_string_new("");
    pack_instantiation(bytes, it);
    struct instantiation *copy =
        unpack_instantiation(spoil(bytes, damage), &legend);
    if (damage % 2 == 0 && (!copy || copy->key != it->key))
      abort();
    if (copy)
      EP_APPEND(list, copy)->name = g_strdup(it->name);
  }
  return list;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  struct bytes rest = {bytes, size};
  struct object object;
  read_sections(rest, &object);
  free(object.sections.items);

  uint64_t damage = ep_hash_bytes(0, bytes, size);
  struct counts counts = {0};
  struct coverage_map map = {0};
  read_counts(take_part(&rest), &counts);
  refold(&counts, damage);
  read_map(rest, &map);
  static struct paths paths;
  set_root(&paths, "/");
  struct model model = {.wants_segments = true};
  // The second time, the same functions are there to be united with.
  for (int has_old_bitmaps = 0; has_old_bitmaps < 2; ++has_old_bitmaps) {
    struct module_evidence module = {"a", &map, &counts, has_old_bitmaps,
                                     .has_open_calls = &(bool){false}};
    instantiations list = evaluate_module(module, &paths, &(struct losses){0});
    instantiations distinct = {0};
    absorb_all(&distinct, &(struct table){0}, repack(list, damage));
    add_modules(&model, &(struct new_module){{"a", .name = "a"}, distinct}, 1);
  }
  free_counts(&counts);
  free_map(&map);

  finish_model(&model, &paths);
  for (enum measure it = 0; it < MEASURES; ++it)
    if (model.totals.of[it].hit > model.totals.of[it].found)
      abort();
  write_lcov(&model, "/dev/null", false);
  write_sonarqube(&model, "/dev/null");
  write_markdown(&model, "/dev/null", (struct detail){true, true},
                 (shortfalls){0});
  write_llvm_json(&model, "/dev/null", 22);
  FILE *nowhere = fopen("/dev/null", "w");
  write_pages(&model, nowhere);
  fclose(nowhere);
  return 0;
}
