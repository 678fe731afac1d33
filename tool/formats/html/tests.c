// Writes which tests ran a source's lines, as the data that assets/source.js
// describes.

#include "site.h"

#include "formats/digits.h"
#include "support/json.h"
#include "support/terminal.h"

void put_tests_button(FILE *to, struct page_tests *page, test_set tests) {
  const struct test_list *list = list_tests(tests);
  size_t count = list->tests.count - has_outside(tests);
  if (!count)
    return;
  size_t index = index_for(&page->table, list->number, page->lists.count);
  if (index == page->lists.count)
    EP_APPEND(page->lists, list);
  fprintf(to, "<button data-tests=%zu aria-expanded=false>%zu test%s</button>",
          index, count, plural(count));
}

/// Its tests are indexes into `names`, to which this adds. The list must have a
/// test.
static void put_list(FILE *to, const struct test_list *list, json_t *names,
                     struct table *indexes) {
  // Or else each page could have the names of all the tests there are.
  enum { MOST_NAMES = 100 };
  size_t first = has_outside(*list->tests.items),
         end = MIN(list->tests.count, first + MOST_NAMES);
  fprintf(to, "{\"count\":%zu,\"shown\":[", list->tests.count - first);
  for (size_t i = first; i < end; ++i) {
    test_set test = list->tests.items[i];
    size_t next = json_array_size(names),
           index = index_for(indexes, test, next);
    if (index == next)
      json_array_append_new(names, text_value(name_of_test(test)));
    put_digits(to, index, i + 1 < end ? ',' : ']');
  }
  putc('}', to);
}

void put_tests_data(FILE *to, struct page_tests *page) {
  if (!page->lists.count)
    return;
  json_t *names = json_array();
  struct table indexes = {0};
  fputs("<script class=\"tests\" type=\"application/json\">{\"lists\":", to);
  for (size_t i = 0; i < page->lists.count; ++i) {
    putc(i ? ',' : '[', to);
    put_list(to, page->lists.items[i], names, &indexes);
  }
  fputs("],\"names\":", to);
  put_script_data(to, names);
  fputs("}</script>\n", to);
  free_table(&indexes);
  free_table(&page->table);
  free(page->lists.items);
}
