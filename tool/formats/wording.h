// The words and numbers that several formats have in common.

#ifndef EVERPROF_FORMATS_WORDING_H
#define EVERPROF_FORMATS_WORDING_H

#include "model/gates.h"

/// The headings of the measures.
extern const char *const measure_names[MEASURES];

/// Such as "82.50%", or "-" of nothing. Only all is 100%, and only none is 0%.
const char *percentage(struct ratio ratio);

/// Such as "3, 7-12". The caller frees it.
char *describe_ranges(line_ranges ranges);

/// One sentence, for a model that has derived functions.
const char *describe_derived(const struct model *model);

/// The start of a sentence that the first unbuilt file's name ends.
const char *describe_unbuilt(const struct patch *patch);

/// What fell short, and by how much. It does not name the source.
const char *describe_shortfall(const struct shortfall *shortfall);

#endif
