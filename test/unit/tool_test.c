// The library under the command: paths, the model, patches and gates. Each test
// runs in an empty folder of its own.

#include "formats/wording.h"
#include "model/instantiation.h"
#include "patch/patch.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/subprocess.h"

#include <setjmp.h>
#include <stdarg.h>
#include <unistd.h>

#include <cmocka.h>

static void run(const char *const *argv) {
  assert_non_null(capture(argv, &(char *){NULL}));
}

#define RUN(...) run((const char *[]){__VA_ARGS__, NULL})

/// The root is the test's folder.
static int set_up(void **state) {
  struct paths *paths = *state = allocate(sizeof *paths);
  set_root(paths, g_dir_make_tmp(NULL, NULL));
  return chdir(paths->root);
}

static int tear_down(void **state) {
  RUN("rm", "-r", ((struct paths *)*state)->root);
  return 0;
}

static void write_file(const char *path, const char *text) {
  assert_true(g_file_set_contents(path, text, -1, NULL));
}

static struct bytes bytes_of(const char *text) {
  return (struct bytes){(const uint8_t *)text, strlen(text)};
}

static struct source_path *source_in(struct paths *paths, const char *folder,
                                     const char *name) {
  return resolve_source(paths, bytes_of(folder), bytes_of(name), "/binary");
}

static void names_of_one_file_are_one_source(void **state) {
  struct paths *paths = *state;
  write_file("a.c", "");
  assert_int_equal(symlink("a.c", "link.c"), 0);
  const struct source_path *it = source_in(paths, paths->root, "a.c");
  assert_string_equal(it->name, "a.c");
  assert_ptr_equal(source_in(paths, paths->root, "build/.././a.c"), it);
  assert_ptr_equal(source_in(paths, paths->root, "link.c"), it);
  assert_ptr_not_equal(source_in(paths, paths->root, "b.c"), it);
}

static void the_longest_equivalence_applies(void **state) {
  struct paths *paths = *state;
  add_equivalence(paths, "/build", "/short");
  add_equivalence(paths, "/build/lib", "/long");
  add_equivalence(paths, "C:\\src", "/windows");
  assert_string_equal(source_in(paths, "/build", "lib/a.c")->path, "/long/a.c");
  assert_string_equal(source_in(paths, "/build", "library/a.c")->path,
                      "/short/library/a.c");
  assert_string_equal(source_in(paths, "C:\\src", "x\\a.c")->path,
                      "/windows/x/a.c");
}

static void filters_choose_sources(void **state) {
  struct paths *paths = *state;
  want_sources(paths, "/project/src", "");
  assert_true(add_pattern(&paths->ignored, "_test\\.c$", ""));
  assert_false(add_pattern(&paths->ignored, "(", ""));
  assert_true(source_in(paths, "/project", "src/a.c")->is_wanted);
  assert_false(source_in(paths, "/project", "src/a_test.c")->is_wanted);
  assert_false(source_in(paths, "/project", "src2/a.c")->is_wanted);
}

/// Adds a module with one function of a.c. It starts on line 1, and has a line
/// for each of `counts`. A line of -1 is not code.
static void add_function(struct model *model, struct paths *paths,
                         const char *name, const int counts[4]) {
  enum { LAST_LINE = 4 };
  uint64_t counters[LAST_LINE];
  ep_lines lines = {0};
  for (uint32_t i = 0; i < LAST_LINE; ++i) {
    counters[i] = (uint64_t)counts[i];
    if (counts[i] >= 0)
      EP_APPEND(lines, (struct ep_line){0, i + 1, {EP_COUNTER, i}});
  }
  struct ep_mapping mapping = {0};
  const struct ep_count calls = {EP_COUNTER, 0};
  EP_APPEND(mapping.files, 0);
  EP_APPEND(
      mapping.regions,
      (struct ep_region){EP_CODE, 0, {1, 1}, {LAST_LINE, 9}, .count = calls});
  ep_mark_lines(&mapping,
                (struct ep_marking){lines, &(bool){true}, .calls = calls});

  struct instantiation *function = allocate(sizeof *function);
  function->name = g_strdup(name);
  function->name_hash = g_str_hash(name);
  for (size_t i = 0; i < mapping.files.count; ++i)
    EP_APPEND(function->files,
              (struct function_file){source_in(paths, paths->root, "a.c"),
                                     .expansion = EP_NONE});
  struct function_counts values = {.counters = counters,
                                   .counter_count = LAST_LINE};
  assert_null(evaluate_instantiation(
      function, &mapping, (struct function_evidence){.counts = &values}));
  instantiations list = {0};
  EP_APPEND(list, function);
  add_modules(model, &(struct new_module){{name, .name = name}, list}, 1);
}

static void assert_ratio(struct ratio ratio, uint64_t hit, uint64_t found) {
  assert_int_equal(ratio.hit, hit);
  assert_int_equal(ratio.found, found);
}

static void modules_are_united_by_line(void **state) {
  struct model model = {0};
  add_function(&model, *state, "f<int>", (int[]){2, 2, -1, 0});
  add_function(&model, *state, "f<char>", (int[]){5, 0, 0, -1});
  finish_model(&model, *state);
  assert_ratio(model.modules.items[0].totals.of[LINES], 2, 3);
  assert_ratio(model.modules.items[1].totals.of[LINES], 1, 3);
  assert_ratio(model.totals.of[LINES], 2, 4);
  assert_ratio(model.totals.of[FUNCTIONS], 1, 1);
  assert_int_equal(model.sources.items->lines.items->count, 7);
  assert_string_equal(describe_ranges(missed_lines(model.sources.items, false)),
                      "3-4");
}

static void markers_exclude_lines(void **state) {
  struct model model = {0};
  write_file("a.c", "f() {\na;\nb; // LCOV_EXCL_LINE\nc; }\n");
  add_function(&model, *state, "f", (int[]){1, 1, 0, 0});
  finish_model(&model, *state);
  assert_ratio(model.totals.of[LINES], 2, 3);
}

static void a_patch_has_the_changed_lines_of_code(void **state) {
  struct paths *paths = *state;
  write_file("a.c", "f() {\na;\n{\nc; }}\n");
  write_file("b.c", "");
  RUN("git", "init", "-q");
  RUN("git", "add", ".");
  RUN("git", "-c", "user.name=a", "-c", "user.email=a", "commit", "-qm", "a");
  write_file("a.c", "f() {\nx;\n { \ny; }}\n");
  write_file("b.c", "int b(void) {\n  return 1;\n}\n");

  struct model model = {0};
  add_function(&model, paths, "f", (int[]){1, 1, -1, 0});
  finish_model(&model, *state);
  struct base base = find_base(paths->root, "HEAD");
  apply_patch(&model, &base, paths);
  assert_ratio(model.patch.lines, 1, 4);
  assert_int_equal(model.patch.unbuilt.count, 1);
  assert_string_equal(describe_function(model.patch.unbuilt.items),
                      "b at b.c:1");
}

static void a_carriage_return_ends_a_line_only_for_clang(void **state) {
  write_file("a.c", "a\rb\nc\r\nd\n");
  struct change change = {0};
  EP_APPEND(change.hunks, (struct hunk){.sides[AFTER] = {2, 1}});
  count_like_clang(&change, AFTER, "a.c");
  assert_int_equal(change.hunks.items->sides[AFTER].first, 3);
  assert_int_equal(change.hunks.items->sides[AFTER].count, 1);
}

static shortfalls check_one(enum gate gate, double least, struct ratio lines) {
  struct source source = {.file = &(struct source_path){0},
                          .totals.of[LINES] = lines};
  return check_gates(
      &(struct model){.sources = {&source, .count = 1}},
      (thresholds){&(struct threshold){gate, .limit = least}, .count = 1},
      &(thresholds){0});
}

static void a_gate_passes_at_exactly_its_threshold(void **state) {
  assert_int_equal(check_one(LINES_GATE, 33.3, (struct ratio){333, 1000}).count,
                   0);
  shortfalls found = check_one(LINES_GATE, 33.3, (struct ratio){330, 1000});
  assert_int_equal(found.count, 1);
  assert_int_equal(found.items->missing, 3);
}

static void only_the_gate_of_mcdc_fails_on_nothing(void **state) {
  for (enum gate it = 0; it < GATES; ++it)
    assert_int_equal(check_one(it, 100, (struct ratio){0}).count,
                     it == CONDITIONS_GATE);
}

static void only_all_is_100_percent(void **state) {
  assert_string_equal(percentage((struct ratio){999999, 1000000}), "99.99%");
  assert_string_equal(percentage((struct ratio){1, 1000000}), "0.01%");
}

/// Some items take so long that the others get far ahead.
static void print_index(void *context, size_t index, FILE *to) {
  (void)context;
  if (index % 1000 == 1)
    g_usleep(20000);
  fprintf(to, "%zu", index);
}

static void count_if_next(void *next, size_t index, const char *text,
                          size_t size) {
  *(size_t *)next += index == *(size_t *)next && size == strlen(text) &&
                     strtoul(text, NULL, 10) == index;
}

static void a_shared_job_is_finished_in_order(void **state) {
  (void)state;
  size_t next = 0;
  do_print_job(
      (struct print_job){&next, 5000, SIZE_MAX, print_index, count_if_next});
  assert_int_equal(next, 5000);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(names_of_one_file_are_one_source),
      TEST(the_longest_equivalence_applies),
      TEST(filters_choose_sources),
      TEST(modules_are_united_by_line),
      TEST(markers_exclude_lines),
      TEST(a_patch_has_the_changed_lines_of_code),
      TEST(a_carriage_return_ends_a_line_only_for_clang),
      TEST(a_gate_passes_at_exactly_its_threshold),
      TEST(only_the_gate_of_mcdc_fails_on_nothing),
      TEST(only_all_is_100_percent),
      TEST(a_shared_job_is_finished_in_order),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
