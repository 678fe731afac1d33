// The section table of an ELF, PE or COFF file. A report reads it for each of
// thousands of modules and needs no symbol, so it does without LLVM, and thus
// without the child process that study_object needs.

#ifndef EVERPROF_SECTIONS_H
#define EVERPROF_SECTIONS_H

#include "object.h"

/// Fills all of `object` but its symbols. Returns null, or what is wrong with
/// the file. In either case, the caller frees the list of sections.
const char *read_sections(struct bytes file, struct object *object);

/// Whether the section is the one that ELF and COFF know by these names. In a
/// COFF object, a suffix such as "$M" may follow.
bool is_section(const struct section *section, const char *elf,
                const char *coff);

#endif
