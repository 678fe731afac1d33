// Writes the branches and the MC/DC decisions that go under a line.

#include "site.h"

static bool is_missed(const struct outcomes *outcomes, int side) {
  return outcomes->is_possible[side] && !outcomes->counts[side];
}

static bool is_branch_covered(const struct branch *branch) {
  return !is_missed(&branch->outcomes, WHEN_TRUE) &&
         !is_missed(&branch->outcomes, WHEN_FALSE);
}

static bool is_decision_covered(const struct decision *decision) {
  for (size_t i = 0; i < decision->conditions.count; ++i) {
    const struct condition *it = &decision->conditions.items[i];
    if (!it->is_covered && !it->is_constant)
      return false;
  }
  return true;
}

bool advance_notes(struct notes *notes, const struct source *source,
                   uint32_t line) {
  bool are_covered = true;
  size_t i = notes->first_branch = notes->end_branch;
  for (; i < source->branches.count &&
         source->branches.items[i].range.start.line <= line;
       ++i)
    are_covered &= is_branch_covered(&source->branches.items[i]);
  notes->end_branch = i;

  i = notes->first_decision = notes->end_decision;
  for (; i < source->decisions.count &&
         source->decisions.items[i].range.start.line <= line;
       ++i)
    are_covered &= is_decision_covered(&source->decisions.items[i]);
  notes->end_decision = i;
  return are_covered;
}

/// The start of some text, or its position if the source is missing.
static void put_quote(const struct source_page *page, const struct text *text,
                      struct range range) {
  enum { MOST_BYTES = 120 };
  bool goes_on = range.end.line > range.start.line;
  struct bytes quote = part_of_line(text, range.start.line, range.start.column,
                                    goes_on ? END_OF_LINE : range.end.column);
  if (!quote.size) {
    fprintf(page->to, "at %u:%u", range.start.line, range.start.column);
    return;
  }
  goes_on |= quote.size > MOST_BYTES;
  quote.size = MIN(quote.size, MOST_BYTES);
  fputs("<code>", page->to);
  put_bytes(page->to, quote);
  fputs(goes_on ? " …</code>" : "</code>", page->to);
}

static void put_spelling(const struct source_page *page,
                         struct spelling spelling) {
  const char *path = spelling.source->path;
  put_quote(page,
            strcmp(path, page->source->path) != 0
                ? borrow_text(&page->site->texts, path)
                : page->text,
            spelling.range);
}

static void open_note(FILE *to, bool is_covered, const char *kind) {
  fprintf(to, "<div class=\"note%s\">%s ", is_covered ? " covered" : "", kind);
}

static void put_branch(const struct source_page *page,
                       const struct branch *branch) {
  static const char *const sides[] = {
      [WHEN_TRUE] = "true", [WHEN_FALSE] = "false"};
  const struct outcomes *outcomes = &branch->outcomes;
  if (!has_outcome(outcomes))
    return;
  open_note(page->to, is_branch_covered(branch), "Branch");
  put_spelling(page, branch->spelling);
  if (branch->is_in_macro) {
    fputs(" in ", page->to);
    put_quote(page, page->text, branch->range);
  }
  const char *separator = " was ";
  for (int side = WHEN_TRUE; side <= WHEN_FALSE; ++side) {
    if (!outcomes->is_possible[side])
      continue;
    fputs(separator, page->to);
    separator = ", ";
    if (is_missed(outcomes, side)) {
      fprintf(page->to, "<em>never %s</em>", sides[side]);
    } else if (outcomes->counts[side] == UNCOUNTED) {
      fputs(sides[side], page->to);
    } else {
      fprintf(page->to, "%s ", sides[side]);
      put_count(page->to, outcomes->counts[side]);
      fputs("×", page->to);
    }
  }
  fputs("</div>\n", page->to);
}

/// A row for each condition and one for the result, with a column for each test
/// vector that has run.
static void put_decision(const struct source_page *page,
                         const struct decision *decision) {
  enum { MOST_VECTORS = 32 };
  FILE *to = page->to;
  size_t vectors = MIN(decision->vectors.count, MOST_VECTORS);
  open_note(to, is_decision_covered(decision), "MC/DC of");
  put_quote(page, page->text, decision->range);
  fputs("<table>", to);
  for (size_t i = 0; i < decision->conditions.count; ++i) {
    const struct condition *it = &decision->conditions.items[i];
    fputs("<tr><th>", to);
    put_spelling(page, it->spelling);
    for (size_t j = 0; j < vectors; ++j)
      fprintf(to, "<td>%c", decision->vectors.items[j][i + 1]);
    fprintf(to, "<td>%s",
            it->is_constant  ? "constant"
            : it->is_covered ? "covered"
                             : "<em>not shown to change the result</em>");
  }
  fputs("<tr><th>result", to);
  for (size_t j = 0; j < vectors; ++j)
    fprintf(to, "<td>%c", decision->vectors.items[j][0]);
  if (vectors < decision->vectors.count)
    fprintf(to, "<td>%zu more have run", decision->vectors.count - vectors);
  fputs("</table></div>\n", to);
}

void put_notes(const struct source_page *page, const struct notes *notes) {
  for (size_t i = notes->first_branch; i < notes->end_branch; ++i)
    put_branch(page, &page->source->branches.items[i]);
  for (size_t i = notes->first_decision; i < notes->end_decision; ++i)
    put_decision(page, &page->source->decisions.items[i]);
}
