// Writes a decision of MC/DC as a table: a row for each condition and one for
// the result, and a column for each test vector that has run.

#include "site.h"

#include "model/missing_cases.h"

enum { MOST_VECTORS = 32 };

bool is_decision_covered(const struct decision *decision) {
  for (size_t i = 0; i < decision->conditions.count; ++i) {
    const struct condition *it = &decision->conditions.items[i];
    if (!it->is_covered && !it->is_constant)
      return false;
  }
  return true;
}

/// Such as "C1 true, C3 false".
static void put_case(FILE *to, const char *vector) {
  const char *separator = "";
  for (size_t i = 1; vector[i]; ++i)
    if (vector[i] != '-') {
      fprintf(to, "%sC%zu&nbsp;%s", separator, i,
              vector[i] == 'T' ? "true" : "false");
      separator = ", ";
    }
}

static void put_verdict(FILE *to, const struct decision *decision,
                        size_t index) {
  const struct condition *it = &decision->conditions.items[index];
  if (it->is_constant || it->is_covered) {
    fputs(it->is_constant ? "constant" : "covered", to);
    return;
  }
  struct missing_cases cases = find_missing_cases(decision, index);
  fputs(cases.vectors[0] ? "<em>needs</em> a case with "
                         : "<em>not covered</em>",
        to);
  if (cases.vectors[0])
    put_case(to, cases.vectors[0]);
  if (cases.vectors[1]) {
    fputs("; and one with ", to);
    put_case(to, cases.vectors[1]);
  } else if (cases.vectors[0] && cases.partner < MOST_VECTORS) {
    fprintf(to, ", to pair with case&nbsp;%zu", cases.partner + 1);
  }
  g_free(cases.vectors[0]);
  g_free(cases.vectors[1]);
}

static void put_values(FILE *to, const struct decision *decision, size_t row) {
  for (size_t i = 0; i < MIN(decision->vectors.count, MOST_VECTORS); ++i)
    fprintf(to, "<td>%c", decision->vectors.items[i][row]);
}

void put_decision(const struct source_page *page,
                  const struct decision *decision) {
  FILE *to = page->to;
  fprintf(to, "<div class=\"note%s\">MC/DC of ",
          is_decision_covered(decision) ? " covered" : "");
  put_condition(page, (struct spelling){page->source->file, decision->range},
                NULL);
  fputs("<table><tr><th scope=col>Condition", to);
  for (size_t i = 0; i < MIN(decision->vectors.count, MOST_VECTORS); ++i)
    fprintf(to, "<th scope=col>Case&nbsp;%zu", i + 1);
  fputs("<th scope=col>Shown to change the result", to);
  for (size_t i = 0; i < decision->conditions.count; ++i) {
    fprintf(to, "<tr><th scope=row>C%zu ", i + 1);
    put_condition(page, decision->conditions.items[i].spelling, NULL);
    put_values(to, decision, i + 1);
    fputs("<td>", to);
    put_verdict(to, decision, i);
  }
  fputs("<tr><th scope=row>Result", to);
  put_values(to, decision, 0);
  fputs("<td>", to);
  if (decision->vectors.count > MOST_VECTORS)
    fprintf(to, "%zu more cases have run",
            decision->vectors.count - MOST_VECTORS);
  fputs("</table></div>\n", to);
}
