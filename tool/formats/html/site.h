// The pages of an HTML report, and what their writers share:
//
//   html.c         lays out the folder, or the one page
//   index_page.c   the totals, and the data from which index.js draws tables
//   source_page.c  a source's functions and lines
//   notes.c        the branches and decisions under a line
//   tests.c        the tests that ran a line

#ifndef EVERPROF_SITE_H
#define EVERPROF_SITE_H

#include "markup.h"
#include "support/text.h"

struct site {
  const struct model *model;
  strings links;      ///< For each source, its address from the index.
  size_t root_length; ///< Of the folder that all the sources' paths start with.
  struct text_cache texts;
};

struct source_page {
  FILE *to;
  struct site *site;
  const struct source *source;
  const struct text *text;
  const char *const *names; ///< One for each function.
  const char *index_link;
  /// What each id starts with, so that many sources can share a page.
  const char *id_prefix;
  const char *notice; ///< Why the text is missing or wrong; or null.
};

void put_index(FILE *to, const struct site *site);
void put_source(const struct source_page *page);

/// The branches and the decisions that start on one line, as indexes into the
/// source's lists. It starts as zeros.
struct notes {
  size_t first_branch, end_branch, first_decision, end_decision;
};

/// Moves on to those of a later line, and returns whether they are covered.
bool advance_notes(struct notes *notes, const struct source *source,
                   uint32_t line);
void put_notes(const struct source_page *page, const struct notes *notes);

/// The lists of tests that a source's lines have. It starts as zeros.
struct page_tests {
  EP_LIST(const struct test_list *) lists;
  struct table table;
};

void put_tests_button(FILE *to, struct page_tests *page, test_set tests);
/// After the last button. It frees `page`.
void put_tests_data(FILE *to, struct page_tests *page);

#endif
