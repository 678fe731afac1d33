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

/// One sentence, for a model that has sources which have changed.
const char *describe_changed(const struct model *model);

/// Such as "f at a.c:3".
const char *describe_function(const struct unbuilt_function *function);

/// Such as "not built".
const char *describe_cause(const struct unbuilt_function *function);

/// What the patch does with its unbuilt functions, as a heading for their list.
const char *describe_unbuilt(const struct patch *patch);

#define VANISHED_HEADING "These had covered code, and are now in no module:"
#define UNMATCHED_HEADING                                                      \
  "The lines of these cannot be followed from the baseline:"

/// How a total has changed since the baseline, such as "+1.25".
const char *describe_gain(const struct model *model, enum measure measure);

/// What follows "--".
const char *option_of(enum gate gate);

/// What fell short, and by how much. It does not name the source.
const char *describe_shortfall(const struct shortfall *shortfall);

#endif
