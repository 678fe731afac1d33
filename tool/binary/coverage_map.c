#include "coverage_map.h"

#include "format/llvm_versions.h"
#include "sections.h"
#include "source_text.h"

#include <stdlib.h>
#include <zlib.h>

// As they are stored: one less than LLVM's names for them.
enum { OLDEST_FORMAT = 3, FORMAT_WITH_FOLDER = 5 };

uint64_t hash_like_llvm(struct bytes bytes) {
  static GChecksum *md5;
  if (!md5)
    md5 = g_checksum_new(G_CHECKSUM_MD5);
  uint8_t digest[16];
  g_checksum_reset(md5);
  g_checksum_update(md5, bytes.start, (gssize)bytes.size);
  g_checksum_get_digest(md5, digest, &(gsize){sizeof digest});
  return ep_load64(digest);
}

static void note_fault(struct coverage_map *map, const char *fault) {
  if (!map->fault)
    map->fault = fault;
}

/// Takes a text's size, its compressed size or 0, and the text. The result's
/// start is null if these are damaged.
static struct bytes take_text(struct coverage_map *map, struct bytes *rest) {
  enum { ZLIB_BEST_RATIO = 1032 };
  uLongf size = take_number(rest);
  uint64_t packed_size = take_number(rest);
  struct bytes stored = take_bytes(rest, packed_size ? packed_size : size);
  if (!packed_size || !stored.start)
    return stored;
  if (size / ZLIB_BEST_RATIO > stored.size)
    return (struct bytes){0};
  uint8_t *text = allocate(size);
  EP_APPEND(map->buffers, text);
  return uncompress(text, &size, stored.start, stored.size) == Z_OK
             ? (struct bytes){text, size}
             : (struct bytes){0};
}

void add_function_name(struct coverage_map *map, struct bytes name) {
  size_t next = map->names.count;
  if (index_for(&map->name_table, hash_like_llvm(name), next) == next)
    EP_APPEND(map->names, name);
}

/// Each object adds one text, with the byte 1 between its names.
static void add_names(struct coverage_map *map, struct bytes rest) {
  while (rest.size && !map->skips_names) {
    if (!*rest.start) {
      take_bytes(&rest, 1);
      continue;
    }
    struct bytes text = take_text(map, &rest);
    if (!text.start) {
      note_fault(map, "the names of its functions cannot be decoded");
      return;
    }
    while (text.size) {
      const uint8_t *end = memchr(text.start, 1, text.size);
      add_function_name(
          map, take_bytes(&text, end ? (size_t)(end - text.start) : text.size));
      take_bytes(&text, 1);
    }
  }
}

static uint64_t number_in(struct bytes digits, uint64_t index) {
  digits = part_of(digits, index * EP_DIGEST_DIGITS, EP_DIGEST_DIGITS);
  uint64_t number = 0;
  for (size_t i = 0; i < digits.size; ++i)
    number = number << 4 | (g_ascii_xdigit_value((char)digits.start[i]) & 15);
  return number;
}

/// Returns false unless the list is one of digests.
static bool add_digests(struct coverage_map *map, struct bytes list) {
  // The number of names, their size, 0 for no compression, and the first's.
  uint64_t count = take_number(&list);
  take_number(&list);
  if (count != 1 || take_number(&list) || take_number(&list) != list.size)
    return false;
  struct bytes mark = take_bytes(&list, strlen(EP_DIGESTS_MARK));
  if (!mark.start || memcmp(mark.start, EP_DIGESTS_MARK, mark.size) != 0)
    return false;
  size_t next = map->digests.count;
  if (!add_hash(&map->digest_table, ~hash_like_llvm(list)))
    return true;
  size_t first = index_for(&map->digest_table, number_in(list, 0), next);
  EP_APPEND(map->digests, (struct unit_digests){list, NOT_FOUND});
  if (first < next) {
    map->digests.items[next].other = map->digests.items[first].other;
    map->digests.items[first].other = next;
  }
  return true;
}

bool digests_of(const struct coverage_map *map,
                const struct ep_function_record *record, uint32_t file,
                size_t nth, struct digests *digests) {
  size_t index = find_index(map->digest_table, record->file_names_hash);
  for (; index < map->digests.count && nth; --nth)
    index = map->digests.items[index].other;
  if (index >= map->digests.count)
    return false;
  struct bytes digits = map->digests.items[index].digits;
  *digests = (struct digests){number_in(digits, UINT64_C(2) * file + 1),
                              number_in(digits, UINT64_C(2) * file + 2)};
  return true;
}

static void add_units(struct coverage_map *map, struct bytes section) {
  enum { ALIGNMENT = 8 };
  struct {
    uint32_t no_records, size, no_mappings, format;
  } header;
  for (uint64_t at = 0; READ(section, at, &header);
       at = ep_align(at + 1, ALIGNMENT)) {
    if (!header.no_records && !header.size)
      continue; // A linker's padding.
    struct unit unit = {.packed =
                            part_of(section, at + sizeof header, header.size),
                        .has_folder = header.format >= FORMAT_WITH_FOLDER};
    bool is_too_new = header.format > EP_NEWEST_MAPPING_VERSION &&
                      g_strcmp0(getenv(EP_UNTESTED_VARIABLE), "1") != 0;
    if (header.no_records || !unit.packed.start ||
        header.format < OLDEST_FORMAT || is_too_new) {
      note_fault(
          map,
          unit.packed.start && is_too_new
              ? "its format is newer than this everprof (" EP_UNTESTED_VARIABLE
                "=1 tries anyway)"
              : "a list of source files cannot be decoded");
      return;
    }
    size_t next = map->units.count;
    if (!add_digests(map, unit.packed) &&
        index_for(&map->unit_table, hash_like_llvm(unit.packed), next) == next)
      EP_APPEND(map->units, unit);
    at += sizeof header + header.size - 1;
  }
}

static void add_records(struct coverage_map *map, struct bytes section) {
  struct ep_record_reader reader = {.bytes = section.start,
                                    .size = section.size};
  for (struct ep_function_record it; ep_next_function_record(&reader, &it);)
    EP_APPEND(map->records, it);
  note_fault(map, reader.fault);
}

void add_to_map(struct coverage_map *map, const struct object *object) {
  static const struct {
    const char *elf, *coff;
    void (*add)(struct coverage_map *map, struct bytes section);
  } readers[] = {
      {"__llvm_covfun", ".lcovfun", add_records},
      {"__llvm_covmap", ".lcovmap", add_units},
      {"__llvm_prf_names", ".lprfn", add_names},
      {"__llvm_covnames", ".lcovn", add_names}, // With correlation.
  };
  // An object has a section for each record. Only damaged ones overlap.
  uint64_t unread = object->file.size;
  for (size_t i = 0; i < object->sections.count; ++i) {
    const struct section *it = &object->sections.items[i];
    for (size_t j = 0; it->bytes && j < G_N_ELEMENTS(readers); ++j) {
      if (!is_section(it, readers[j].elf, readers[j].coff))
        continue;
      if (it->size > unread) {
        note_fault(map, "its sections overlap");
        return;
      }
      unread -= it->size;
      readers[j].add(map, (struct bytes){it->bytes, it->size});
    }
  }
}

static void unpack(struct coverage_map *map, struct unit *unit) {
  struct bytes rest = unit->packed;
  uint64_t count = take_number(&rest);
  struct bytes text = take_text(map, &rest);
  while (text.size && unit->files.count < count) {
    struct bytes name = take_bytes(&text, take_number(&text));
    if (name.start)
      EP_APPEND(unit->files, name);
  }
  if (unit->files.count < count)
    unit->files.count = 0;
  unit->is_unpacked = true;
}

const struct unit *unit_of(struct coverage_map *map,
                           const struct ep_function_record *record) {
  size_t index = find_index(map->unit_table, record->file_names_hash);
  if (index == NOT_FOUND)
    return NULL;
  struct unit *unit = &map->units.items[index];
  if (!unit->is_unpacked)
    unpack(map, unit);
  return unit;
}

struct bytes name_of(const struct coverage_map *map, uint64_t name_hash) {
  size_t index = find_index(map->name_table, name_hash);
  return index == NOT_FOUND ? (struct bytes){0} : map->names.items[index];
}

void free_map(struct coverage_map *map) {
  for (size_t i = 0; i < map->units.count; ++i)
    free(map->units.items[i].files.items);
  for (size_t i = 0; i < map->buffers.count; ++i)
    free(map->buffers.items[i]);
  free(map->records.items);
  free(map->units.items);
  free(map->names.items);
  free(map->digests.items);
  free_table(&map->digest_table);
  free(map->buffers.items);
  free_table(&map->unit_table);
  free_table(&map->name_table);
}
