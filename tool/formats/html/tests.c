// Writes which tests ran a source's lines, as the data that assets/source.js
// describes.

#include "site.h"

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

void put_tests_data(FILE *to, struct page_tests *page) {
  // Or else each page could have the names of all the tests there are.
  enum { MOST_NAMES = 100 };
  if (!page->lists.count)
    return;
  json_t *names = json_array(), *lists = json_array();
  struct table indexes = {0};
  for (size_t i = 0; i < page->lists.count; ++i) {
    const struct test_list *it = page->lists.items[i];
    json_t *shown = json_array();
    size_t first = has_outside(*it->tests.items);
    for (size_t j = first; j < MIN(it->tests.count, first + MOST_NAMES); ++j) {
      size_t next = json_array_size(names),
             index = index_for(&indexes, it->tests.items[j], next);
      if (index == next)
        json_array_append_new(names,
                              text_value(name_of_test(it->tests.items[j])));
      json_array_append_new(shown, count_value(index));
    }
    json_array_append_new(lists, json_pack("{so so}", "count",
                                           count_value(it->tests.count - first),
                                           "shown", shown));
  }
  fputs("<script class=\"tests\" type=\"application/json\">", to);
  put_script_data(to, json_pack("{so so}", "names", names, "lists", lists));
  fputs("</script>\n", to);
  free_table(&indexes);
  free_table(&page->table);
  free(page->lists.items);
}
