#include "support.h"

#include "profile/counts.h"
#include "profile/values.h"

static struct fake_module module;
static const struct ep_image *const image = &module.image;
static uint8_t *to, *from, *baseline;

static void start(uint64_t kind) {
  fake_module_init(&module, 1, kind);
  to = ep_counts_new(image);
  from = ep_counts_new(image);
  baseline = ep_counts_new(image);
}

static void transfer(enum ep_transfer_mode mode) {
  ep_transfer(image, (struct ep_transfer){mode, to, from, baseline});
}

static uint64_t *counter(uint8_t *counts) { return (uint64_t *)counts + 1; }

static struct ep_slot *site(uint8_t *counts, enum ep_value_kind kind) {
  const uint8_t *record = ep_image_record(image, FAKE_FUNCTIONS - 1);
  return (struct ep_slot *)(counts + image->parts[EP_VALUES].offset +
                            ep_site_run(image, record, kind).offset);
}

static void transfers_the_gain_of_counters(void **state) {
  start(0);
  *counter(from) = 10;
  *counter(baseline) = 7;
  transfer(EP_COPY);
  assert_int_equal(*counter(to), 3);
  assert_int_equal(*counter(from), 10);
  transfer(EP_MOVE);
  assert_int_equal(*counter(to), 6);
  assert_int_equal(*counter(from), 7);
  *counter(from) = 9;
  transfer(EP_COMMIT);
  assert_int_equal(*counter(to), 8);
  assert_int_equal(*counter(baseline), 9);

  *counter(from) = 2; // A race has lost counts; that is no gain.
  transfer(EP_MOVE);
  assert_int_equal(*counter(to), 8);
}

static void transfers_coverage_bytes(void **state) {
  start(EP_KIND_BYTE_COVERAGE);
  from[0] = from[1] = baseline[0] = 0;
  transfer(EP_MOVE);
  assert_memory_equal(to, "\xff\x00\xff", 3);
  assert_memory_equal(from, "\x00\xff\xff", 3);
}

static void transfers_values_by_key(void **state) {
  start(EP_KIND_IR);
  site(to, EP_CALL_TARGET)[0] = (struct ep_slot){22, 100};
  site(from, EP_CALL_TARGET)[0] = (struct ep_slot){11, 5};
  site(from, EP_CALL_TARGET)[1] = (struct ep_slot){22, 6};
  site(baseline, EP_CALL_TARGET)[0] = (struct ep_slot){33, 4};
  site(baseline, EP_CALL_TARGET)[1] = (struct ep_slot){22, 4};
  site(from, EP_MEMOP_SIZE)[9] = (struct ep_slot){9, 8};
  transfer(EP_COMMIT);
  transfer(EP_COPY);

  const struct ep_slot expected[] = {{22, 102}, {11, 5}, {0, 0}};
  assert_memory_equal(site(to, EP_CALL_TARGET), expected, sizeof expected);
  assert_int_equal(site(to, EP_MEMOP_SIZE)[9].count, 8);
}

static void a_full_site_evicts_as_stock_does(void **state) {
  struct ep_slot slots[] = {{1, 10}, {2, 2}};
  ep_site_add(slots, 2, 3, 1);
  assert_memory_equal(slots, ((struct ep_slot[]){{1, 10}, {2, 1}}),
                      sizeof slots);
  ep_site_add(slots, 2, 3, 1);
  assert_memory_equal(slots, ((struct ep_slot[]){{1, 10}, {3, 1}}),
                      sizeof slots);
}

static void memop_buckets_are_llvms(void **state) {
  static const uint64_t starts[EP_MEMOP_SLOTS] = {
      0,  1,  2,  3,  4,  5,   6,   7,   8,   9,   16,
      17, 32, 33, 64, 65, 128, 129, 256, 257, 512, 513};
  unsigned bucket = 0;
  for (uint64_t size = 0; size < 2000; ++size) {
    bucket += bucket + 1 < EP_MEMOP_SLOTS && size == starts[bucket + 1];
    assert_int_equal(ep_memop_bucket(size), bucket);
    assert_int_equal(ep_memop_value(bucket), starts[bucket]);
  }
  assert_int_equal(ep_memop_bucket(UINT64_MAX), EP_MEMOP_SLOTS - 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(transfers_the_gain_of_counters),
      cmocka_unit_test(transfers_coverage_bytes),
      cmocka_unit_test(transfers_values_by_key),
      cmocka_unit_test(a_full_site_evicts_as_stock_does),
      cmocka_unit_test(memop_buckets_are_llvms),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
