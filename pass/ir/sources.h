// The source files that a module's mappings refer to, and their text. A source
// is known by its index in the module's list of file names.
//
// The text may not be there to read, as when it came from a pipe. Each user of
// it says what it does then.

#ifndef EVERPROF_IR_SOURCES_H
#define EVERPROF_IR_SOURCES_H

#include "file_names.h"
#include "mapping/mapping.h"
#include "table.h"

/// A file's bytes, with a null after them.
struct ep_text {
  char *bytes;
  size_t size;
  EP_LIST(size_t) line_starts; ///< From line 1 on, and then the size.
  uint64_t digest;
  bool has_line_directive;
};

struct ep_sources {
  ep_file_names names;
  size_t compilers_count; ///< The names after these have been added.

  // The rest is for sources.c.
  LLVMModuleRef module;
  EP_LIST(struct ep_text *) texts; ///< Null until they are asked for.
  struct ep_table by_debug_file;
};

/// Those in clang's list of file names, or in any such list.
struct ep_sources ep_find_sources(LLVMModuleRef module);
struct ep_sources ep_sources_in(LLVMModuleRef module, LLVMValueRef list);
void ep_free_sources(struct ep_sources *sources);

/// Null if the source cannot be read.
const struct ep_text *ep_text_of(struct ep_sources *sources, uint32_t source);

/// The source that a DIFile stands for, or EP_NONE.
uint32_t ep_source_of(struct ep_sources *sources, LLVMMetadataRef file);

/// The same, but a file that is not listed yet is added, if it can be read.
uint32_t ep_add_source(struct ep_sources *sources, LLVMMetadataRef file);

/// A hash of the last part of a path.
uint64_t ep_hash_base_name(const char *path, size_t length);

/// The text from a position on. It is empty if there is no such position, or if
/// `text` is null.
const char *ep_text_at(const struct ep_text *text, struct ep_position position);

/// What follows the `#` if the line is a directive, and else null.
const char *ep_directive_on(const struct ep_text *text, uint32_t line);

/// What follows `#line`, or the `#` of a preprocessor's marker. Else null.
const char *ep_line_directive_on(const struct ep_text *text, uint32_t line);

/// Whether a line is part of a `#define`.
bool ep_is_in_definition(const struct ep_text *text, uint32_t line);

#endif
