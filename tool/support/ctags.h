// Finds the definitions of functions in source text, with Universal Ctags.

#ifndef EVERPROF_SUPPORT_CTAGS_H
#define EVERPROF_SUPPORT_CTAGS_H

#include "text.h"

enum language { C, CXX, OBJECTIVE_C, RUST, NO_LANGUAGE };

/// By the ending of the name. A header is taken for C++.
enum language language_of(const char *path);

struct definition {
  uint32_t file; ///< As given to add_to_batch.
  const char *name;
  uint32_t first_line; ///< That of its name.
  uint32_t last_line;  ///< 0 if Ctags does not say.
};

typedef EP_LIST(struct definition) definitions;

/// The files for one run of Ctags in each language. It starts as zeros.
struct batch {
  GString *lists[NO_LANGUAGE];
  GHashTable *numbers;
};

/// Copies the text, whose lines then end alike.
void add_to_batch(struct batch *batch, uint32_t file, enum language language,
                  const struct text *text);

/// Returns null, or what is wrong and its remedy. The definitions are sorted by
/// file and line.
const char *find_definitions(struct batch *batch, definitions *found);

#endif
