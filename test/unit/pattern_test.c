#include "support.h"

#include "file/pattern.h"

static uint8_t build_id[24] = {0x01, 0xab, [19] = 0xee, [20] = 0x77};

static const struct ep_pattern_values usual = {.pid = 4242,
                                               .host = "box",
                                               .temporary = "/tmp",
                                               .build_id = {build_id, 2},
                                               .identity = 987,
                                               .folder = "/cwd"};

static char path[64];
static bool merges;

static const char *expand(const char *pattern,
                          const struct ep_pattern_values *values) {
  struct ep_text text = EP_TEXT(path);
  return ep_pattern_expand(pattern, values, &text, &merges);
}

static void expands_specifiers(void **state) {
  static const struct {
    const char *pattern, *path;
    bool merges;
  } cases[] = {
      {"/a.profraw", "/a.profraw", false},
      {"a/b", "/cwd/a/b", false},
      {"/%p-%p", "/4242-4242", false},
      {"/%h", "/box", false},
      {"%t/x", "/tmp//x", false},
      {"%tx", "/tmp/x", false},
      {"/%b", "/01ab", false},
      {"/a%cb", "/ab", false},
      {"/%m", "/987_0", true},
      {"/%0m", "/987_0", true},
      {"/%5m", "/987_2", true},
      {"/%100m%c", "/987_42", true},
      // Unknown specifiers stay, unless there is a known one too.
      {"/100%", "/100%", false},
      {"/%q%%", "/%q%%", false},
      {"/%%p", "/%%p", false},
      {"/%q%p%%x%", "/4242x", false},
      {"/%12x%h", "/2xbox", false},
  };
  for (size_t i = 0; i < EP_LENGTH(cases); ++i) {
    assert_null(expand(cases[i].pattern, &usual));
    assert_string_equal(path, cases[i].path);
    assert_int_equal(merges, cases[i].merges);
  }
}

static void handles_unusual_values(void **state) {
  struct ep_pattern_values values = usual;
  values.build_id.size = sizeof build_id;
  assert_null(expand("/%b", &values));
  assert_string_equal(path, "/01ab0000000000000000000000000000000000ee");

  values.folder = "/";
  assert_null(expand("x", &values));
  assert_string_equal(path, "/x");
  values.folder = "";
  assert_null(expand("x", &values));
  assert_string_equal(path, "x");

  values.host = "%p";
  assert_null(expand("%h", &values));
  assert_string_equal(path, "%p");
}

static void names_faults(void **state) {
  assert_non_null(strstr(expand("%m%2m", &usual), "%m more than once"));
  assert_non_null(strstr(expand("%c%c", &usual), "%c more than once"));
  assert_non_null(strstr(expand("%4294967296m", &usual), "too large"));
  assert_non_null(
      strstr(expand("%184467440737095516160m", &usual), "too large"));

  struct ep_pattern_values values = usual;
  values.temporary = "";
  values.build_id.size = 0;
  assert_non_null(strstr(expand("%t", &values), "TMPDIR"));
  assert_non_null(strstr(expand("%b", &values), "build ID"));
}

static void never_cuts_a_path(void **state) {
  char pattern[2 * sizeof path] = "";
  for (size_t length = 1; length < sizeof pattern; ++length) {
    pattern[length - 1] = 'x';
    bool fits = strlen("/cwd/") + length < sizeof path;
    assert_int_equal(!expand(pattern, &usual), fits);
    if (fits)
      assert_string_equal(path + strlen("/cwd/"), pattern);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(expands_specifiers),
      cmocka_unit_test(handles_unusual_values),
      cmocka_unit_test(names_faults),
      cmocka_unit_test(never_cuts_a_path),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
