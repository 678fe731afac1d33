// libFuzzer target for mapping/. It takes the input both as one mapping and as
// a section of records, and checks what the headers promise.

#include "mapping/evaluate.h"
#include "mapping/note.h"
#include "mapping/records.h"

#include <string.h>

static void require(bool condition) {
  if (!condition)
    abort();
}

static bool are_same(const void *a, size_t a_count, const void *b,
                     size_t b_count, size_t size) {
  return a_count == b_count && (!a_count || !memcmp(a, b, a_count * size));
}

#define ARE_SAME(a, b)                                                         \
  are_same((a).items, (a).count, (b).items, (b).count, sizeof *(a).items)

static void check_regions(const struct ep_mapping *mapping) {
  static const uint64_t counters[] = {1, 7, UINT64_MAX};
  struct ep_evaluation evaluation;
  require(ep_evaluate(mapping, counters, 3, &evaluation));
  struct ep_region last = {0};
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    struct ep_region it = mapping->regions.items[i];
    require(it.file < mapping->files.count &&
            it.expanded_file < mapping->files.count);
    require(it.file > last.file ||
            (it.file == last.file && it.start.line >= last.start.line));
    require(it.end.line >= it.start.line);
    ep_value_of(&evaluation, it.count);
    ep_value_of(&evaluation, it.false_count);
    last = it;
  }
  ep_free_evaluation(&evaluation);
}

/// The bytes may differ from the input, whose numbers may have needless zeros.
static void check_round_trip(const struct ep_mapping *mapping, size_t size) {
  ep_bytes encoded = ep_encode_mapping(mapping);
  struct ep_mapping again;
  require(encoded.count <= size &&
          !ep_decode_mapping(encoded.items, encoded.count, &again));
  require(ARE_SAME(mapping->files, again.files) &&
          ARE_SAME(mapping->expressions, again.expressions) &&
          ARE_SAME(mapping->regions, again.regions) &&
          ARE_SAME(mapping->trailer, again.trailer));
  ep_free_mapping(&again);
  free(encoded.items);
}

static void parse_as_mapping(const uint8_t *bytes, size_t size) {
  struct ep_mapping mapping;
  if (!ep_decode_mapping(bytes, size, &mapping)) {
    require(ep_note_of(&mapping) < EP_NOTE_COUNT);
    check_regions(&mapping);
    check_round_trip(&mapping, size);
  }
  ep_free_mapping(&mapping);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  parse_as_mapping(bytes, size);
  struct ep_record_reader reader = {.bytes = bytes, .size = size};
  for (struct ep_function_record it; ep_next_function_record(&reader, &it);)
    parse_as_mapping(it.mapping, it.mapping_size);
  return 0;
}
