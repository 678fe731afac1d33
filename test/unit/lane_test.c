#include "support.h"

#include "file/placeholder.h"
#include "file/store.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATH "./x.profraw"

static struct ep_store store;
static struct fake_module first, second;
static char folder[32];

static int enter_folder(void **state) {
  ep_index_free(&store.index);
  memset(&store, 0, sizeof store);
  fake_module_init(&first, 1, 0);
  fake_module_init(&second, 2, 0);
  snprintf(folder, sizeof folder, "lane-XXXXXX");
  return !mkdtemp(folder) || chdir(folder);
}

static int remove_entry(const char *path, const struct stat *status, int type,
                        struct FTW *walk) {
  return remove(path);
}

static int leave_folder(void **state) {
  return chdir("..") || nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static struct ep_claim claim(const struct fake_module *module,
                             enum ep_claim_policy policy) {
  struct ep_claim result;
  assert_int_equal(ep_store_claim(&store, &module->image, PATH,
                                  (struct ep_claim_terms){.policy = policy},
                                  &result),
                   EP_OK);
  assert_int_equal(result.lane.place.pieces->offset % module->image.page, 0);
  return result;
}

static struct ep_claim claim_briefly(const struct fake_module *module,
                                     enum ep_claim_policy policy) {
  struct ep_claim result = claim(module, policy);
  ep_os_close(&result.lane.file);
  return result;
}

static uint64_t size_of(const char *path) {
  struct stat status;
  assert_int_equal(stat(path, &status), 0);
  return (uint64_t)status.st_size;
}

static void overwrite(uint64_t offset, const void *bytes, size_t size) {
  int fd = open(PATH, O_WRONLY | O_CREAT, 0666);
  assert_int_equal(pwrite(fd, bytes, size, (off_t)offset), size);
  close(fd);
}

static void a_lane_has_one_writer(void **state) {
  struct ep_claim held = claim(&first, EP_JOIN);
  struct ep_claim next = claim_briefly(&first, EP_JOIN);
  assert_true(held.lane.fresh && next.lane.fresh);
  assert_true(next.lane.place.pieces->offset > held.lane.place.pieces->offset);

  // A mapping keeps the claim; the end of the mapping frees the lane.
  void *counts = NULL, *lock_keeper;
  ep_os_map(&held.lane.file, held.lane.place.pieces->offset, first.image.page,
            &counts);
  ep_os_keep_locks(&held.lane.file, &lock_keeper);
  ep_os_close(&held.lane.file);
  assert_int_equal(claim_briefly(&first, EP_JOIN).lane.place.pieces->offset,
                   next.lane.place.pieces->offset);
  ep_os_free(counts, first.image.page);
  ep_os_release_locks(lock_keeper);
  struct ep_claim again = claim_briefly(&first, EP_JOIN);
  assert_int_equal(again.lane.place.pieces->offset,
                   held.lane.place.pieces->offset);
  assert_false(again.lane.fresh);
}

static void a_lane_has_one_identity(void **state) {
  claim_briefly(&first, EP_JOIN);
  assert_true(claim_briefly(&second, EP_JOIN).lane.fresh);
  uint64_t size = size_of(PATH);
  assert_false(claim_briefly(&first, EP_JOIN).lane.fresh);
  assert_false(claim_briefly(&second, EP_JOIN).lane.fresh);
  assert_int_equal(size_of(PATH), size);
}

static void the_label_names_the_last_writer(void **state) {
  claim_briefly(&first, EP_JOIN);
  first.image.path = "/a/longer/path/to/the/module.so";
  struct ep_claim held = claim(&first, EP_JOIN);
  struct ep_profile lane;
  ep_index_update(&store.index, &held.lane.file);
  assert_int_equal(ep_index_read(&store.index, &held.lane.file, 0, &lane),
                   EP_OK);
  assert_int_equal(lane.label.version, 1);
  assert_int_equal(lane.label.length, size_of(PATH));
  assert_int_equal(lane.label.identity, first.image.identity);
  assert_int_equal((uint32_t)lane.label.writer, getpid());

  char path[64] = "";
  ep_os_read(&held.lane.file, lane.layout.padding + sizeof lane.label, path,
             lane.label.path_size);
  assert_string_equal(path, first.image.path);
  ep_os_close(&held.lane.file);
}

static void page_sizes_share_a_file(void **state) {
  claim_briefly(&first, EP_JOIN);
  fake_module_init(&second, 1, 0);
  second.image.page = 65536;
  assert_null(ep_image_measure(&second.image));
  assert_int_equal(second.image.identity, first.image.identity);
  assert_true(claim_briefly(&second, EP_JOIN).lane.fresh);
  assert_false(claim_briefly(&second, EP_JOIN).lane.fresh);
  assert_false(claim_briefly(&first, EP_JOIN).lane.fresh);
}

static void a_leftover_placeholder_is_cleared(void **state) {
  struct ep_claim held = claim(&first, EP_JOIN);
  uint64_t end = size_of(PATH), length = 10 * first.image.page;
  ep_os_reserve(&held.lane.file, end, length);
  ep_placeholder_write(&held.lane.file, end, first.image.version, length);
  overwrite(end + length - 4, "torn", 4);
  ep_os_close(&held.lane.file);

  assert_true(claim_briefly(&second, EP_JOIN).lane.place.pieces->offset <
              end + length);
  assert_false(claim_briefly(&second, EP_JOIN).lane.fresh);
  assert_string_equal(store.aside, "");
  assert_int_equal(size_of(PATH), end + length);
}

static void a_new_run_replaces_only_an_unused_file(void **state) {
  // Another process made the file.
  struct ep_claim held = claim(&first, EP_JOIN);
  struct ep_profile lane;
  ep_index_read(&store.index, &held.lane.file, 0, &lane);
  overwrite(lane.layout.padding + offsetof(struct ep_label, writer), "other",
            5);

  assert_true(ep_same_file(claim_briefly(&first, EP_REPLACE).lane.file.id,
                           held.lane.file.id));
  ep_os_close(&held.lane.file);
  // By now this run has a lane in it.
  assert_true(ep_same_file(claim_briefly(&first, EP_REPLACE).lane.file.id,
                           held.lane.file.id));

  assert_int_equal(truncate(PATH, (off_t)lane.length), 0);
  overwrite(lane.layout.padding + offsetof(struct ep_label, writer), "other",
            5);
  ep_index_free(&store.index);
  assert_true(claim_briefly(&first, EP_REPLACE).lane.fresh);
  assert_int_equal(size_of(PATH), lane.length);
}

static void damage_is_kept_aside(void **state) {
  overwrite(0, "garbage", 7);
  claim_briefly(&first, EP_JOIN);
  assert_string_equal(store.aside, PATH ".damaged");
  assert_int_equal(size_of(store.aside), 7);

  // A file in use cannot be moved.
  struct ep_claim held = claim(&first, EP_JOIN);
  overwrite(size_of(PATH), "garbage", 7);
  assert_int_equal(claim_briefly(&second, EP_JOIN).sibling_reason, EP_DAMAGED);
  ep_os_close(&held.lane.file);
  claim_briefly(&second, EP_JOIN);
  assert_string_equal(store.aside, PATH ".damaged2");
}

static void another_kind_goes_beside(void **state) {
  claim_briefly(&first, EP_JOIN);
  uint64_t size = size_of(PATH);
  fake_module_init(&second, 2, EP_KIND_IR);
  assert_int_equal(claim_briefly(&second, EP_JOIN).sibling_reason, EP_FOREIGN);
  assert_int_equal(strlen(store.path), strlen("./x.12345678.profraw"));
  assert_false(claim_briefly(&second, EP_JOIN).lane.fresh);
  assert_int_equal(size_of(PATH), size);
}

#define TEST(name)                                                             \
  cmocka_unit_test_setup_teardown(name, enter_folder, leave_folder)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_lane_has_one_writer),
      TEST(a_lane_has_one_identity),
      TEST(the_label_names_the_last_writer),
      TEST(page_sizes_share_a_file),
      TEST(a_leftover_placeholder_is_cleared),
      TEST(a_new_run_replaces_only_an_unused_file),
      TEST(damage_is_kept_aside),
      TEST(another_kind_goes_beside),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
