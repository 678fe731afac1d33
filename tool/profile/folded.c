#include "folded.h"

#include <stdlib.h>
#include <zlib.h>

#define MAGIC "everfold"
enum { VERSION = 2, CHECKSUM_SIZE = 4 };

struct counts *sum_for(struct sums *sums, const struct module *module) {
  size_t index = index_for(&sums->table, module->index, sums->list.count);
  if (index == sums->list.count)
    EP_APPEND(sums->list, (struct sum){.module = module});
  return &sums->list.items[index].counts;
}

void free_sums(struct sums *sums) {
  for (size_t i = 0; i < sums->list.count; ++i)
    free_counts(&sums->list.items[i].counts);
  free(sums->list.items);
  free_table(&sums->table);
}

struct bytes fold_counts(const struct counts *counts) {
  GString *to = g_string_new("");
  for (size_t i = 0; i < counts->functions.count; ++i) {
    const struct function_counts *it = &counts->functions.items[i];
    if (!has_run(it))
      continue;
    pack_number(to, it->name_hash);
    pack_number(to, it->function_hash);
    pack_bytes(to, it->bitmap, it->bitmap_size);
    pack_number(to, it->counter_count);
    for (uint32_t j = 0; j < it->counter_count; ++j)
      pack_number(to, it->counters[j]);
  }
  size_t size = to->len;
  return (struct bytes){(uint8_t *)g_string_free(to, false), size};
}

void pack_module(GString *to, const struct module *module) {
  pack_number(to, module->version);
  pack_number(to, module->functions);
  pack_number(to, module->names_size);
  pack_number(to, module->identity.records);
  pack_bytes(to, module->identity.build_id, module->identity.build_id_size);
  pack_number(to, module->paths.count);
  for (size_t i = 0; i < module->paths.count; ++i)
    pack_bytes(to, module->paths.items[i], strlen(module->paths.items[i]));
}

GString *fold_sums(const struct sums *sums) {
  GString *file = g_string_new(MAGIC);
  pack_number(file, VERSION);
  pack_number(file, sums->list.count);
  for (size_t i = 0; i < sums->list.count; ++i) {
    pack_module(file, sums->list.items[i].module);
    struct bytes functions = fold_counts(&sums->list.items[i].counts);
    pack_bytes(file, functions.start, functions.size);
    g_free((void *)functions.start);
  }
  uint32_t sum =
      GUINT32_TO_LE((uint32_t)crc32_z(0, (Bytef *)file->str, file->len));
  return g_string_append_len(file, (const char *)&sum, CHECKSUM_SIZE);
}

/// With no `counts`, this only checks. Returns how many functions it has used,
/// or -1 for a fault.
static ssize_t unpack_functions(struct folded part, struct counts *counts,
                                test_set test, bool adds_counts) {
  struct unpacking from = {part.functions, false};
  ssize_t used = 0;
  while (from.rest.size) {
    uint64_t name_hash = unpack_number(&from), hash = unpack_number(&from);
    struct bytes bitmap = unpack_bytes(&from);
    struct test_run run = {.test = test, .counter_count = unpack_count(&from)};
    struct unpacking counters = from;
    run.counters = from.rest.start;
    skip_numbers(&from, run.counter_count);
    if (from.has_failed || !counts ||
        !is_function_wanted(part.module, name_hash))
      continue;
    ++used;
    struct function_counts *it = counts_for(
        counts, name_hash, hash, run.counter_count, (uint32_t)bitmap.size);
    if (test)
      EP_APPEND(it->runs, run);
    for (uint32_t i = 0; adds_counts && i < run.counter_count; ++i)
      add_count(&it->counters[i], unpack_number(&counters));
    for (size_t i = 0; adds_counts && i < bitmap.size; ++i)
      it->bitmap[i] |= bitmap.start[i];
  }
  return from.has_failed ? -1 : used;
}

bool add_folded_counts(struct counts *counts, struct folded part,
                       test_set test) {
  return unpack_functions(part, counts, test, true);
}

void add_folded_runs(struct counts *counts, struct folded part, test_set test) {
  unpack_functions(part, counts, test, false);
}

void unfold_run(struct test_run run, uint64_t *counters, uint32_t count) {
  // The counters have been checked, so there is no need for their end.
  struct unpacking from = {{run.counters, SIZE_MAX}, false};
  for (uint32_t i = 0; i < count; ++i)
    counters[i] = i < run.counter_count ? unpack_number(&from) : 0;
}

struct module *unpack_module(struct unpacking *from, const char *path,
                             struct modules *modules) {
  struct module wanted = {.first_profile = path};
  wanted.version = unpack_number(from);
  wanted.functions = unpack_number(from);
  wanted.names_size = unpack_number(from);
  wanted.identity.records = unpack_number(from);
  struct bytes id = unpack_bytes(from);
  set_build_id(&wanted.identity, id.start, id.size);
  uint32_t raw = ep_raw_version(wanted.version);
  from->has_failed |=
      raw < EP_OLDEST_RAW || raw > EP_NEWEST_RAW || is_pgo(&wanted);

  struct module *module = NULL;
  uint32_t count = unpack_count(from);
  for (uint32_t i = 0; i < MAX(count, 1); ++i) {
    struct bytes binary = count ? unpack_bytes(from) : (struct bytes){0};
    if (modules)
      module = module_like(modules, wanted, text_of(binary));
  }
  return module;
}

const char *unfold_file(struct bytes file, const char *path,
                        struct modules *modules, folded_modules *parts) {
  static const char damaged[] =
      "it is cut short or damaged, so run its test again";
  struct bytes whole = file, magic = take_bytes(&file, strlen(MAGIC));
  if (!magic.start || memcmp(magic.start, MAGIC, magic.size) != 0)
    return "it is not a test's folded counts";
  struct unpacking start = {file, false};
  uint64_t version = unpack_number(&start);
  if (version > VERSION)
    return "it is from a later everprof, which you need to read it";
  if (version != 1) {
    size_t size = whole.size - CHECKSUM_SIZE;
    if (start.rest.size < CHECKSUM_SIZE ||
        crc32_z(0, whole.start, size) != ep_load32(whole.start + size))
      return damaged;
    start.rest.size -= CHECKSUM_SIZE;
  }

  struct unpacking from = start;
  for (uint32_t count = unpack_count(&from); count--;) {
    unpack_module(&from, path, NULL);
    struct folded part = {NULL, unpack_bytes(&from)};
    // The checksum stands for this, which would take as long as to use them.
    if (version == 1 && unpack_functions(part, NULL, 0, false) < 0)
      return damaged;
  }
  if (from.has_failed || from.rest.size)
    return damaged;

  from = start;
  for (uint32_t count = unpack_count(&from); count--;) {
    struct module *module = unpack_module(&from, path, modules);
    EP_APPEND(*parts, (struct folded){module, unpack_bytes(&from)});
  }
  return NULL;
}
