// Which of a binary's functions have measured lines, and why the others do not.
// This comes from the notes that the plugin leaves after coverage mappings.

#ifndef EVERPROF_DIAGNOSE_DERIVED_LINES_H
#define EVERPROF_DIAGNOSE_DERIVED_LINES_H

#include "binary/object.h"

#include "mapping/note.h"

/// Functions that are never used have no code, and are left out.
struct line_notes {
  size_t functions;
  /// Each function counts once. If only some of its forms are measured, it
  /// counts under the note of one that is not.
  size_t with_note[EP_NOTE_COUNT];
  /// Those that the binary holds both in a measured form and in another.
  size_t mixed;
  bool is_damaged; ///< Some records could not be read, and are left out.
};

/// The file must be one that read_instrumentation has read. Bitcode seems to
/// have no functions.
struct line_notes read_line_notes(struct bytes file);

/// The part of that which LLVM has no hand in.
void gather_line_notes(const struct object *object, void *result);

struct explanation {
  const char *key; ///< For programs; it never changes.
  const char *cause, *remedy;
};

/// For any note but EP_MEASURED.
struct explanation explain_note(enum ep_note note);
extern const struct explanation mixed_explanation;

#endif
