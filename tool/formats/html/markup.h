// Writing HTML. Whatever comes from the user goes through one of the functions
// here that escape it.

#ifndef EVERPROF_MARKUP_H
#define EVERPROF_MARKUP_H

#include "formats/wording.h"
#include "support/bytes.h"

#include <jansson.h>
#include <stdio.h>

/// Text with slots such as {{title}}, which are filled in their order.
struct template {
  FILE *to;
  const char *rest;
};

/// Writes the template up to its next slot, which must have that name.
void go_to_slot(struct template *template, const char *name);
void finish_template(struct template *template);

/// These are safe between tags, and in an attribute with double quotes.
void put_bytes(FILE *to, struct bytes text);
void put_text(FILE *to, const char *text);

/// For a script element. It frees the data.
void put_script_data(FILE *to, json_t *data);

/// All its digits up to 999999, and else a short form such as 12.3M; or "ran".
void put_count(FILE *to, uint64_t count);

/// Nothing for null.
void put_notice(FILE *to, const char *text);

/// One item of a list of the class "totals", and a whole one.
void put_total(FILE *to, const char *name, struct ratio ratio);
void put_totals(FILE *to, const struct model *model,
                const struct totals *totals, struct ratio patch);

#endif
