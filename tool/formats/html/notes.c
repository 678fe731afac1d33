// Writes the branches that go under a line.

#include "site.h"

#include "model/conditions.h"

static bool is_missed(const struct outcomes *outcomes, int side) {
  return outcomes->is_possible[side] && !outcomes->counts[side];
}

static bool is_branch_covered(const struct branch *branch) {
  return !is_missed(&branch->outcomes, WHEN_TRUE) &&
         !is_missed(&branch->outcomes, WHEN_FALSE);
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

/// The start of some text, on one line.
static void put_quote(FILE *to, struct bytes text) {
  enum { MOST_BYTES = 120 };
  size_t size = 0;
  while (size < MIN(text.size, MOST_BYTES) && text.start[size] != '\n' &&
         text.start[size] != '\r')
    ++size;
  while (size && size < text.size && (text.start[size] & 0xc0) == 0x80)
    --size;
  fputs("<code>", to);
  put_bytes(to, trimmed(part_of(
                    text, 0, size - (size && text.start[size - 1] == '\\'))));
  fputs(size < text.size ? " …</code>" : "</code>", to);
}

/// Clang gives a condition that is a macro only the macro's name, or no text at
/// all.
static struct bytes text_at(const struct source_page *page,
                            struct spelling spelling) {
  const char *path = spelling.source->path;
  bool is_own = spelling.source == page->source->file;
  const struct text *text = is_own ? &page->text
                                   : borrow_text(&page->site->texts, path),
                    *code = is_own ? &page->code
                                   : borrow_text(&page->site->bare_texts, path);
  struct range range = spelling.range;
  if (text->fault || code->fault || range.end.line > text->lines.count)
    return (struct bytes){0};
  if (!ep_is_before(range.start, range.end) || is_one_word(code, range))
    return text_of_use(code, text, range.start);
  const uint8_t *start = part_of_line(text, range.start.line,
                                      range.start.column, END_OF_LINE)
                             .start,
                *end = part_of_line(text, range.end.line, range.end.column,
                                    END_OF_LINE)
                           .start;
  return (struct bytes){start, (size_t)(end - start)};
}

void put_condition(const struct source_page *page, struct spelling spelling,
                   const struct range *place) {
  struct bytes own = text_at(page, spelling),
               use = place ? text_at(page, (struct spelling){page->source->file,
                                                             *place})
                           : own;
  if (own.size && own.start != use.start) {
    put_quote(page->to, own);
    fputs(" in ", page->to);
  }
  if (use.size)
    put_quote(page->to, use);
  else
    fprintf(page->to, "at %u:%u", spelling.range.start.line,
            spelling.range.start.column);
}

static bool look_alike(const struct branch *a, const struct branch *b) {
  return a->spelling.source == b->spelling.source &&
         !compare_ranges(a->spelling.range, b->spelling.range) &&
         !compare_ranges(a->range, b->range);
}

/// `number` tells it from those that look alike, or is 0.
static void put_branch(const struct source_page *page,
                       const struct branch *branch, size_t number) {
  static const char *const sides[] = {
      [WHEN_TRUE] = "true", [WHEN_FALSE] = "false"};
  const struct outcomes *outcomes = &branch->outcomes;
  fprintf(page->to, "<div class=\"note%s\">Branch ",
          is_branch_covered(branch) ? " covered" : "");
  if (number)
    fprintf(page->to, "%zu of ", number);
  put_condition(page, branch->spelling,
                branch->is_in_macro ? &branch->range : NULL);
  if (!ratio_of(outcomes).hit && ratio_of(outcomes).found > 1) {
    fputs(" was <em>never reached</em></div>\n", page->to);
    return;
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

static void put_branches(const struct source_page *page,
                         const struct notes *notes) {
  const struct branch *all = page->source->branches.items;
  size_t number = 0;
  for (size_t i = notes->first_branch; i < notes->end_branch; ++i) {
    bool is_repeat =
        i > notes->first_branch && look_alike(&all[i - 1], &all[i]);
    number = is_repeat ? number + 1
                       : i + 1 < notes->end_branch &&
                             look_alike(&all[i], &all[i + 1]);
    if (has_outcome(&all[i].outcomes))
      put_branch(page, &all[i], number);
  }
}

/// Many are folded into one.
void put_notes(const struct source_page *page, const struct notes *notes) {
  enum { MOST_IN_VIEW = 4 };
  size_t branches = 0, missed = 0;
  for (size_t i = notes->first_branch; i < notes->end_branch; ++i) {
    branches += has_outcome(&page->source->branches.items[i].outcomes);
    missed += !is_branch_covered(&page->source->branches.items[i]);
  }
  size_t decisions = notes->end_decision - notes->first_decision, open = 0;
  for (size_t i = notes->first_decision; i < notes->end_decision; ++i)
    open += !is_decision_covered(&page->source->decisions.items[i]);
  bool is_folded = branches + decisions > MOST_IN_VIEW;
  if (is_folded)
    fprintf(page->to,
            "<details class=\"notes%s\"%s><summary>%zu of %zu branches",
            missed + open ? "" : " covered",
            missed + open && missed + open <= MOST_IN_VIEW ? " open" : "",
            missed, branches);
  if (is_folded && decisions)
    fprintf(page->to, " and %zu of %zu decisions", open, decisions);
  fputs(is_folded ? " are not fully covered</summary>\n" : "", page->to);
  put_branches(page, notes);
  for (size_t i = notes->first_decision; i < notes->end_decision; ++i)
    put_decision(page, &page->source->decisions.items[i]);
  fputs(is_folded ? "</details>\n" : "", page->to);
}
