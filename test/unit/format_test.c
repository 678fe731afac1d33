#include "support.h"

#include "format/parse.h"
#include "profile/counts.h"
#include "profile/import.h"

#include <stdlib.h>

// LLVM's own definitions, for comparison.
typedef void *IntPtrT;

enum {
#define VALUE_PROF_KIND(name, value, description) name = (value),
#include <llvm/ProfileData/InstrProfData.inc>
};

struct llvm_record {
#define INSTR_PROF_DATA(type, llvm_type, name, initializer) type name;
#include <llvm/ProfileData/InstrProfData.inc>
};

struct llvm_header {
#define INSTR_PROF_RAW_HEADER(type, name, initializer) type name;
#include <llvm/ProfileData/InstrProfData.inc>
};

// NOLINTNEXTLINE(readability-duplicate-include): now for its constants.
#include <llvm/ProfileData/InstrProfData.inc>

#define AT(field) offsetof(struct llvm_record, field)

static void records_are_llvms(void **state) {
  assert_int_equal(EP_RECORD.size, sizeof(struct llvm_record));
  assert_int_equal(EP_RECORD_NAME, AT(NameRef));
  assert_int_equal(EP_RECORD_HASH, AT(FuncHash));
  assert_int_equal(EP_RECORD_COUNTERS, AT(CounterPtr));
  assert_int_equal(EP_RECORD.function, AT(FunctionPointer));
  assert_int_equal(EP_RECORD.values, AT(Values));
  assert_int_equal(EP_RECORD.num_counters, AT(NumCounters));
  assert_int_equal(EP_RECORD.num_sites, AT(NumValueSites));
  assert_int_equal(EP_RECORD.value_kinds, IPVK_Last + 1);
#if EP_RAW_VERSION >= 9
  assert_int_equal(EP_RECORD.bitmap, AT(BitmapPtr));
  assert_int_equal(EP_RECORD.bitmap_size, AT(NumBitmapBytes));
#endif
}

static void header_is_llvms(void **state) {
  struct ep_header ours = {.magic = EP_RAW_MAGIC,
                           .version = EP_RAW_VERSION,
                           .build_ids_size = 1,
                           .padding_before_counters = 2,
                           .padding_after_counters = 3,
                           .names_size = 4,
                           .counters_delta = 5,
                           .names_delta = 6,
                           .last_value_kind = 7};
  union {
    struct llvm_header theirs;
    struct ep_header room;
  } out;
  assert_int_equal(ep_header_encode(&ours, &out), sizeof out.theirs);
  assert_int_equal(out.theirs.Magic, INSTR_PROF_RAW_MAGIC_64);
  assert_int_equal(out.theirs.BinaryIdsSize, 1);
  assert_int_equal(out.theirs.PaddingBytesBeforeCounters, 2);
  assert_int_equal(out.theirs.PaddingBytesAfterCounters, 3);
  assert_int_equal(out.theirs.NamesSize, 4);
  assert_int_equal(out.theirs.CountersDelta, 5);
  assert_int_equal(out.theirs.NamesDelta, 6);
  assert_int_equal(out.theirs.ValueKindLast, 7);
  assert_int_equal(EP_KIND_IR, VARIANT_MASK_IR_PROF);
  assert_int_equal(EP_KIND_BYTE_COVERAGE, VARIANT_MASK_BYTE_COVERAGE);
}

static void every_version_round_trips(void **state) {
  static const size_t sizes[] = {88, 112, 128, 152};
  for (uint32_t raw = EP_OLDEST_RAW; raw <= EP_NEWEST_RAW; ++raw) {
    struct ep_header in = {EP_RAW_MAGIC, raw | EP_KIND_IR, .names_size = 9},
                     out;
    uint8_t bytes[sizeof in];
    size_t size = ep_header_encode(&in, bytes);
    assert_int_equal(size, sizes[raw - EP_OLDEST_RAW]);
    assert_false(ep_header_decode(&out, bytes, size - 1));
    assert_true(ep_header_decode(&out, bytes, size));
    assert_memory_equal(&in, &out, sizeof in);
  }
}

static struct fake_module module;
static struct ep_profile found;

static ep_error parse(const uint8_t *bytes, size_t size, uint64_t offset) {
  struct ep_source source = ep_memory_source(bytes, size);
  return ep_parse_next(&source, offset, &found);
}

static void finds_profiles_and_their_faults(void **state) {
  fake_module_init(&module, 1, 0);
  struct ep_span one = plain_profile(&module.image, NULL);
  size_t gap = 4096, size = 2 * (one.size + gap);
  uint8_t *two = calloc(size, 1);
  memcpy(two, one.start, one.size);
  memcpy(two + one.size + gap, one.start, one.size);

  assert_int_equal(parse(two, size, 0), EP_OK);
  assert_int_equal(found.length, one.size);
  assert_int_equal(parse(two, size, one.size), EP_OK);
  assert_int_equal(found.offset, one.size + gap);
  assert_int_equal(parse(two, size, found.offset + found.length), EP_MISSING);

  assert_int_equal(parse(two, 0, 0), EP_MISSING);
  assert_int_equal(parse(two + one.size, size - one.size, 0), EP_DAMAGED);
  for (size_t cut = 1; cut < one.size; ++cut)
    assert_int_equal(parse(one.start, cut, 0), EP_DAMAGED);

  for (uint64_t huge = UINT64_C(1) << 20; huge; huge <<= 1) {
    ep_store64(two + offsetof(struct ep_header, num_records), huge);
    assert_int_equal(parse(two, size, 0), EP_DAMAGED);
  }
  ep_store64(two + offsetof(struct ep_header, version), EP_NEWEST_RAW + 1);
  assert_int_equal(parse(two, size, 0), EP_FOREIGN);
  free(one.start);
  free(two);
}

static void imports_only_its_own_module(void **state) {
  fake_module_init(&module, 1, 0);
  uint8_t *counts = ep_counts_new(&module.image),
          *copy = ep_counts_new(&module.image);
  ((uint64_t *)counts)[3] = 77;
  struct ep_span profile = plain_profile(&module.image, counts);
  assert_int_equal(parse(profile.start, profile.size, 0), EP_OK);
  assert_true(ep_import(&module.image, &found, 0, profile.start, copy));
  assert_int_equal(((uint64_t *)copy)[3], 77);

  fake_module_init(&module, 2, 0);
  assert_false(ep_import(&module.image, &found, 0, profile.start, NULL));
  free(profile.start);
}

static void identity_ignores_addresses(void **state) {
  struct fake_module other;
  fake_module_init(&module, 1, 0);
  fake_module_init(&other, 1, 0);
  assert_int_equal(module.image.identity, other.image.identity);
  fake_module_init(&other, 2, 0);
  assert_int_not_equal(module.image.identity, other.image.identity);
  fake_module_init(&other, 1, EP_KIND_IR);
  assert_int_not_equal(module.image.identity, other.image.identity);
}

static void refuses_records_that_leave_their_section(void **state) {
  fake_module_init(&module, 1, 0);
  ep_image_record(&module.image, FAKE_FUNCTIONS - 1)[EP_RECORD.num_counters]++;
  assert_non_null(ep_image_measure(&module.image));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(records_are_llvms),
      cmocka_unit_test(header_is_llvms),
      cmocka_unit_test(every_version_round_trips),
      cmocka_unit_test(finds_profiles_and_their_faults),
      cmocka_unit_test(imports_only_its_own_module),
      cmocka_unit_test(identity_ignores_addresses),
      cmocka_unit_test(refuses_records_that_leave_their_section),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
