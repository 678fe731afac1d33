// Whether a source on disk is the version that was measured. A version is named
// by the exact digest of common/source_text.h, in hexadecimal. Format 1 of
// saved reports has a SHA-256 instead.

#ifndef EVERPROF_MODEL_VERSIONS_H
#define EVERPROF_MODEL_VERSIONS_H

#include "paths.h"

/// Equal names are the same pointer.
const char *name_version(uint64_t exact_digest);

/// False also if the file cannot be read.
bool is_version(const char *path, const char *version);

/// Four bytes for each line, by which it can be found in another version. White
/// space makes no difference. The caller frees the result.
GString *hash_lines(const char *path);

/// The source itself, if `binary` was built from the text on disk, or that
/// cannot be told. Otherwise this marks it, and returns a stand-in that is not
/// wanted, so that no count is laid against the wrong text.
const struct source_path *source_as_built(struct paths *paths,
                                          struct source_path *source,
                                          struct digests built,
                                          const char *binary);

/// Notes that some counts are of another version than the one on disk.
void mark_as_changed(struct paths *paths, struct source_path *source);

#endif
