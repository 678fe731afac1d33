// The pages of an HTML report, and what their writers share:
//
//   html.c          lays out the folder, or the one page
//   index_page.c    the totals, and the data from which scripts draw the tables
//   source_page.c   a source, with its modules and functions
//   changes_page.c  the patch, or the lines that have lost coverage
//   lines.c         lines with their counts
//   code.c          the text of a line
//   notes.c         the branches under a line
//   decision.c      a table of MC/DC
//   stops.c         where programs have stopped
//   tests.c         the tests that ran a line

#ifndef EVERPROF_SITE_H
#define EVERPROF_SITE_H

#include "markup.h"
#include "stacks/stacks.h"
#include "support/text.h"

enum view { PATCH_VIEW, LOST_VIEW, VIEWS };

/// Their names, as in "patch.html" or "#patch".
extern const char *const view_names[VIEWS];

struct site {
  const struct model *model;
  const struct stops *stops;
  bool is_one_page;
  strings links;      ///< For each source, its address from the index.
  strings names;      ///< Of the functions, source by source.
  size_t root_length; ///< Of the folder that all the sources' paths start with.
  struct text_cache texts, bare_texts;
  /// The frames of `stops`, by source and line.
  EP_LIST(struct stop_mark {
    const struct frame *frame;
    const struct stop *stop;
    bool is_innermost;
  })
  marks;
};

bool has_view(const struct model *model, enum view view);

/// The address of a source's line from the index, or for line 0 of the source.
void put_address(FILE *to, const struct site *site, const struct source *source,
                 uint32_t line);
/// That of the index or a view, from a page that is `way_up` below them.
void put_page_address(FILE *to, const struct site *site, const char *way_up,
                      const char *name);

/// Such as "../../" for a page two folders down. The caller frees it.
char *way_up_from(const char *place);

/// All of a source's lines, or some.
struct source_page {
  FILE *to;
  struct site *site;
  const struct source *source; ///< It has no lines if it was not built.
  struct text text, code;      ///< The second has no comments or literals.
  /// What each id starts with, so that many sources can share a page.
  const char *id_prefix;
};

void open_source(struct source_page *page);
void close_source(struct source_page *page);

void put_index(FILE *to, const struct site *site);
/// The script from which the index has the functions.
void put_function_data(FILE *to, const struct site *site);
/// `names` has one for each function. `notice` says why the text is missing or
/// wrong, or is null.
void put_source(const struct source_page *page, const char *const *names,
                const char *way_up, const char *notice);
void put_changes(FILE *to, struct site *site, enum view view);
void put_unbuilt(FILE *to, unbuilt_functions all);

/// Some lines, and what they are shown for.
struct excerpt {
  line_ranges shown;
  line_ranges of_interest; ///< The keys go to those that never ran.
};

/// With no excerpt, that is all of them, and the keys go to any that is not
/// covered.
void put_lines(const struct source_page *page, const struct excerpt *excerpt);

typedef EP_LIST(struct bytes) byte_ranges;

/// `missed` are the parts of the line that never ran.
void put_code(const struct source_page *page, uint32_t line,
              byte_ranges missed);

/// The branches and the decisions that start on one line, as indexes into the
/// source's lists. It starts as zeros.
struct notes {
  size_t first_branch, end_branch, first_decision, end_decision;
};

/// Moves on to those of a later line, and returns whether they are covered.
bool advance_notes(struct notes *notes, const struct source *source,
                   uint32_t line);
void put_notes(const struct source_page *page, const struct notes *notes);
/// A condition as it is written, and for one in a macro the use at `place`.
void put_condition(const struct source_page *page, struct spelling spelling,
                   const struct range *place);
bool is_decision_covered(const struct decision *decision);
void put_decision(const struct source_page *page,
                  const struct decision *decision);

/// Fills the site's marks.
void sort_stops(struct site *site);
void put_stops(FILE *to, const struct site *site);
void put_stop_notes(const struct source_page *page, uint32_t line);

/// The lists of tests that a source's lines have. It starts as zeros.
struct page_tests {
  EP_LIST(const struct test_list *) lists;
  struct table table;
};

void put_tests_button(FILE *to, struct page_tests *page, test_set tests);
/// After the last button. It frees `page`.
void put_tests_data(FILE *to, struct page_tests *page);

#endif
