#include "support.h"

#include "mapping/evaluate.h"
#include "mapping/note.h"
#include "mapping/records.h"

#include <string.h>

#define BYTES(...)                                                             \
  (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})
#define COUNTER(index) ((index) << 2 | EP_COUNTER)
#define SUBTRACT(index) ((index) << 2 | EP_SUBTRACT)
#define ADD(index) ((index) << 2 | EP_ADD)
#define KIND(kind) ((kind) << 3)
#define EXPANSION(file) ((file) << 3 | 4)
#define PLACE 1, 1, 0, 2
#define MAX_32 0xff, 0xff, 0xff, 0xff, 0x0f
#define GAP_COLUMN(column) 0x80 | (column), 0x80, 0x80, 0x80, 0x08

// clang-format off
static const uint8_t every_kind[] = {
    2, 5, 0x81, 0x01,                                   // files
    2, COUNTER(0), COUNTER(1), SUBTRACT(0), COUNTER(2), // expressions
    7,                                                  // the first file
    COUNTER(0),                                      10, 3, 5, 2,
    EXPANSION(1),                                    1, 4, 0, 9,
    KIND(EP_SKIPPED),                                0, 0, 1, 0,
    ADD(1),                                          1, 7, 1, GAP_COLUMN(3),
    KIND(EP_BRANCH), COUNTER(1), SUBTRACT(0),        0, 8, 0, 9,
    KIND(EP_MCDC_DECISION), 6, 2,                    1, 1, 0, 9,
    KIND(EP_MCDC_BRANCH), 0, COUNTER(2), 1, 2, 0,    0, 1, 0, 4,
    1,                                                  // the second
    0,                                               2, 1, 0, 20,
};
// clang-format on

static void assert_count(struct ep_count count, unsigned encoded) {
  assert_int_equal(count.index << 2 | count.kind, encoded);
}

static void assert_encodes_as(const struct ep_mapping *mapping,
                              const uint8_t *bytes, size_t size) {
  ep_bytes encoded = ep_encode_mapping(mapping);
  assert_int_equal(encoded.count, size);
  assert_memory_equal(encoded.items, bytes, size);
  free(encoded.items);
}

static void decodes_and_encodes_every_kind_of_region(void **state) {
  static const struct ep_region expected[] = {
      {EP_CODE, 0, {10, 3}, {15, 2}, .count = {EP_COUNTER, 0}},
      {EP_EXPANSION, 0, {11, 4}, {11, 9}, .expanded_file = 1},
      {EP_SKIPPED, 0, {11, 0}, .end = {12, 0}},
      {EP_GAP, 0, {12, 7}, {13, 3}, .count = {EP_ADD, 1}},
      {EP_BRANCH,
       0,
       {12, 8},
       {12, 9},
       {EP_COUNTER, 1},
       .false_count = {EP_SUBTRACT, 0}},
      {EP_MCDC_DECISION, 0, {13, 1}, {13, 9}, .mcdc = {6, 2}},
      {EP_MCDC_BRANCH,
       0,
       {13, 1},
       {13, 4},
       .false_count = {EP_COUNTER, 2},
       .mcdc = {1, 2, 0}},
      {EP_CODE, 1, {2, 1}, .end = {2, 20}},
  };
  struct ep_mapping mapping;
  assert_null(ep_decode_mapping(every_kind, sizeof every_kind, &mapping));
  assert_int_equal(mapping.files.count, 2);
  assert_int_equal(mapping.files.items[1], 129);
  assert_int_equal(mapping.expressions.count, 2);
  assert_count(mapping.expressions.items[1].left, SUBTRACT(0));
  assert_count(mapping.expressions.items[1].right, COUNTER(2));
  assert_int_equal(mapping.regions.count, sizeof expected / sizeof *expected);
  assert_memory_equal(mapping.regions.items, expected, sizeof expected);
  assert_int_equal(mapping.trailer.count, 0);
  assert_encodes_as(&mapping, every_kind, sizeof every_kind);
  ep_free_mapping(&mapping);
}

static void assert_kept(const uint8_t *bytes, size_t size) {
  struct ep_mapping mapping;
  assert_null(ep_decode_mapping(bytes, size, &mapping));
  assert_encodes_as(&mapping, bytes, size);
  ep_free_mapping(&mapping);
}

static void keeps_the_extremes(void **state) {
  assert_kept(BYTES(0, 0));
  // Only the middle file has a region.
  assert_kept(BYTES(3, 0, 0, 0, 0, 0, 1, COUNTER(0), PLACE, 0));
  assert_kept(BYTES(1, MAX_32, 0, 1, COUNTER(0), MAX_32, MAX_32, 0, MAX_32));
  assert_kept(BYTES(1, 0, 0, 0, 'a', 'n', 'y', 0));
}

static void assert_refused(const char *why, const uint8_t *bytes, size_t size) {
  // On the heap, where ASan sees a read past the end.
  uint8_t *copy = memcpy(ep_allocate(size, 1), bytes, size);
  struct ep_mapping mapping;
  const char *fault = ep_decode_mapping(copy, size, &mapping);
  assert_non_null(fault);
  assert_string_equal(fault, why);
  ep_free_mapping(&mapping);
  free(copy);
}

static void refuses_every_truncation(void **state) {
  for (size_t size = 0; size < sizeof every_kind; ++size)
    assert_refused("it is cut short", every_kind, size);
  assert_refused("it is cut short", BYTES(MAX_32, 0, 0));
  assert_refused("it is cut short", BYTES(0, MAX_32, 0, 0));
  assert_refused("it is cut short", BYTES(1, 0, 0, MAX_32, 0, PLACE));
}

static void refuses_large_numbers(void **state) {
  const char *why = "a number has more than 32 bits";
  assert_refused(why, BYTES(1, 0x80, 0x80, 0x80, 0x80, 0x10, 0, 0));
  assert_refused(why, BYTES(1, 0x80, 0x80, 0x80, 0x80, 0x80, 0x01, 0, 0));
  why = "a line number has more than 32 bits";
  assert_refused(why, BYTES(1, 0, 0, 1, 0, 1, 1, MAX_32, 1));
  assert_refused(why, BYTES(1, 0, 0, 2, 0, PLACE, 0, MAX_32, 1, 0, 1));
}

static void refuses_bad_regions(void **state) {
  const char *why = "a region is of an unknown kind";
  assert_refused(why, BYTES(1, 0, 0, 1, KIND(EP_EXPANSION), PLACE));
  assert_refused(why, BYTES(1, 0, 0, 1, KIND(EP_GAP), PLACE));
  assert_refused(why, BYTES(1, 0, 0, 1, KIND(EP_MCDC_BRANCH + 1), PLACE));
  assert_refused("a region is of two kinds",
                 BYTES(1, 0, 0, 1, KIND(EP_SKIPPED), 1, 1, 0, GAP_COLUMN(2)));
  assert_refused("an expansion leads to a file that is not there",
                 BYTES(1, 0, 0, 1, EXPANSION(1), PLACE));
}

static void refuses_bad_expressions(void **state) {
  const char *why = "a count uses an expression that is not there";
  assert_refused(why, BYTES(0, 1, 0, ADD(1)));
  assert_refused(why, BYTES(1, 0, 0, 1, SUBTRACT(0), PLACE));
  assert_refused(why, BYTES(1, 0, 0, 1, KIND(EP_BRANCH), 0, ADD(0), PLACE));
  why = "an expression depends on itself";
  assert_refused(why, BYTES(0, 1, ADD(0), 0));
  assert_refused(why, BYTES(0, 3, 0, 0, ADD(0), ADD(2), SUBTRACT(1), 0));
}

static void evaluates_counts(void **state) {
  struct ep_mapping mapping;
  assert_null(ep_decode_mapping(every_kind, sizeof every_kind, &mapping));
  static const uint64_t counters[] = {3, 5, 100};
  struct ep_evaluation it;
  assert_true(ep_evaluate(&mapping, counters, 3, &it));
  assert_int_equal(ep_value_of(&it, (struct ep_count){EP_ZERO, 1}), 0);
  assert_int_equal(ep_value_of(&it, (struct ep_count){EP_COUNTER, 1}), 5);
  assert_int_equal(ep_value_of(&it, (struct ep_count){EP_COUNTER, 3}), 0);
  assert_int_equal(ep_value_of(&it, (struct ep_count){EP_SUBTRACT, 0}), -2);
  assert_int_equal(ep_value_of(&it, (struct ep_count){EP_ADD, 1}), 98);
  ep_free_evaluation(&it);
  ep_free_mapping(&mapping);
}

/// Recursion would overflow the stack, and evaluating an expression once for
/// each use would never end.
static void evaluates_a_deep_chain(void **state) {
  enum { DEPTH = 300000 };
  struct ep_mapping mapping = {0};
  for (uint32_t i = 1; i <= DEPTH; ++i) {
    struct ep_count next = {i < DEPTH ? EP_ADD : EP_COUNTER, i % DEPTH};
    EP_APPEND(mapping.expressions, (struct ep_expression){next, next});
  }
  struct ep_evaluation it;
  assert_true(ep_evaluate(&mapping, &(uint64_t){1}, 1, &it));
  assert_int_equal(ep_value_of(&it, (struct ep_count){EP_ADD, DEPTH - 10}),
                   1024);
  ep_free_evaluation(&it);
  ep_free_mapping(&mapping);
}

static enum ep_note note_in(const uint8_t *bytes, size_t size) {
  struct ep_mapping mapping;
  assert_null(ep_decode_mapping(bytes, size, &mapping));
  enum ep_note note = ep_note_of(&mapping);
  ep_free_mapping(&mapping);
  return note;
}

/// The numbers are in users' files, so they are spelled out.
static void reads_and_writes_notes(void **state) {
  assert_int_equal(note_in(BYTES(0, 0)), EP_NO_NOTE);
  assert_int_equal(note_in(BYTES(0, 0, 0xe7)), EP_NO_NOTE);
  assert_int_equal(note_in(BYTES(0, 0, 0xe6, 1)), EP_NO_NOTE);
  assert_int_equal(note_in(BYTES(0, 0, 0xe7, 1)), EP_MEASURED);
  assert_int_equal(note_in(BYTES(0, 0, 0xe7, 2, 9)), EP_PARTLY_MEASURED);
  assert_int_equal(note_in(BYTES(0, 0, 0xe7, 3)), EP_NO_LOCATIONS);
  assert_int_equal(note_in(BYTES(0, 0, 0xe7, 4)), EP_NO_COLUMNS);
  assert_int_equal(note_in(BYTES(0, 0, 0xe7, 5)), EP_OTHER_LOCATIONS);
  assert_int_equal(note_in(BYTES(0, 0, 0xe7, 6)), EP_BYTE_COUNTERS);
  assert_int_equal(note_in(BYTES(0, 0, 0xe7, 7)), EP_UNUSUAL_CODE);
  assert_int_equal(note_in(BYTES(0, 0, 0xe7, EP_NOTE_COUNT)), EP_UNUSUAL_CODE);

  struct ep_mapping mapping = {0};
  ep_set_note(&mapping, EP_NO_COLUMNS, 1);
  ep_set_note(&mapping, EP_MEASURED, 300);
  assert_int_equal(ep_first_new_counter(&mapping), 300);
  assert_encodes_as(&mapping, BYTES(0, 0, 0xe7, 1, 0xac, 2));
  ep_free_mapping(&mapping);

  assert_true(ep_is_measured_hash(0x0e7e11e512345678));
  assert_false(ep_is_measured_hash(0x0e7e11e5));
}

// clang-format off
static const uint8_t section[] = {
    1, 0, 0, 0, 0, 0, 0, 0x80,  2, 0, 0, 0, // name hash, size
    3, 0, 0, 0, 0, 0, 0, 0x40,              // function hash
    4, 0, 0, 0, 0, 0, 0, 0x20,              // hash of the file names
    'a', 'b', 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,                 // a linker's padding
    0, 0, 0, 0, 0, 0, 0, 5,  1, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    'c',                                    // The last is not padded.
};
// clang-format on

static void reads_records(void **state) {
  struct ep_record_reader reader = {.bytes = section, .size = sizeof section};
  struct ep_function_record record;
  assert_true(ep_next_function_record(&reader, &record));
  assert_int_equal(record.name_hash, 0x8000000000000001);
  assert_int_equal(record.function_hash, 0x4000000000000003);
  assert_int_equal(record.file_names_hash, 0x2000000000000004);
  assert_int_equal(record.mapping_size, 2);
  assert_memory_equal(record.mapping, "ab", 2);
  assert_true(ep_next_function_record(&reader, &record));
  assert_int_equal(record.mapping_size, 1);
  assert_memory_equal(record.mapping, "c", 1);
  assert_false(ep_next_function_record(&reader, &record));
  assert_null(reader.fault);
}

static void notices_a_cut_record(void **state) {
  enum { FIRST_END = 30, SECOND_NAME_SHOWS = 48 };
  for (size_t size = 0; size < sizeof section; ++size) {
    uint8_t *copy = memcpy(ep_allocate(size, 1), section, size);
    struct ep_record_reader reader = {.bytes = copy, .size = size};
    size_t records = 0;
    while (ep_next_function_record(&reader, &(struct ep_function_record){0}))
      ++records;
    assert_int_equal(records, size >= FIRST_END);
    assert_int_equal(reader.fault != NULL,
                     (size && size < FIRST_END) || size >= SECOND_NAME_SHOWS);
    free(copy);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(decodes_and_encodes_every_kind_of_region),
      cmocka_unit_test(keeps_the_extremes),
      cmocka_unit_test(refuses_every_truncation),
      cmocka_unit_test(refuses_large_numbers),
      cmocka_unit_test(refuses_bad_regions),
      cmocka_unit_test(refuses_bad_expressions),
      cmocka_unit_test(evaluates_counts),
      cmocka_unit_test(evaluates_a_deep_chain),
      cmocka_unit_test(reads_and_writes_notes),
      cmocka_unit_test(reads_records),
      cmocka_unit_test(notices_a_cut_record),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
