// Turns the file names in a mapping into paths on this machine, and applies the
// user's filters. Every output gets its paths from here.

#ifndef EVERPROF_MODEL_PATHS_H
#define EVERPROF_MODEL_PATHS_H

#include "markers.h"
#include "support/bytes.h"

#include <glib.h>
#include <regex.h>

/// There is one for each file, whatever names lead to it.
struct source_path {
  const char *path; ///< Absolute, with no "." or "..". It need not exist.
  const char *name; ///< From the root if it lies there, and else the path.
  uint32_t number;  ///< In the order of their discovery.
  bool is_wanted;   ///< The filters let it through.
  /// What its markers say. It is empty if the source is not wanted.
  struct exclusions exclusions;
  bool heeds_markers;
  /// Of the version that saved reports have measured; null if none has.
  const char *saved_digest;
  bool differs_from_disk;
};

/// What excludes all of a line excludes its branches too.
bool is_excluded(const struct source_path *source, uint32_t line,
                 enum exclusion what);

/// Sources that were built in one folder are now in another.
struct equivalence {
  const char *from, *to;
};

/// It starts as zeros, and is filled by the next four functions.
struct paths {
  const char *root, *real_root; ///< As given, and with links followed.
  bool ignores_markers;
  EP_LIST(struct equivalence) equivalences;
  /// The places to report on, as given and with links followed; or null.
  GHashTable *wanted;
  EP_LIST(regex_t *) ignored;
  GHashTable *by_name, *by_real_path;
};

/// Null stands for the top of the git checkout that the current folder is in,
/// or else that folder.
void set_root(struct paths *paths, const char *root);
void add_equivalence(struct paths *paths, const char *from, const char *to);
/// Once this has been called, only sources in such files and folders are
/// wanted.
void want_sources(struct paths *paths, const char *place);
/// Fails if it is no extended regular expression.
bool ignore_sources(struct paths *paths, const char *pattern);

/// The source that a compiler, working in `folder`, knew as `name`. Either may
/// be relative, or from Windows. `binary` is where the result was found.
struct source_path *resolve_source(struct paths *paths, struct bytes folder,
                                   struct bytes name, const char *binary);

/// The source at an absolute path, if a mapping has led to it; or else null.
const struct source_path *find_source(const struct paths *paths,
                                      const char *path);

/// Whether the filters let an absolute path through.
bool would_be_wanted(const struct paths *paths, const char *path);

/// Relative to the root if it lies there, and else absolute.
const char *name_from_root(const struct paths *paths, const char *path);

#endif
