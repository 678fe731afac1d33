// Turns the file names in a mapping into paths on this machine, and applies the
// user's filters. Every output gets its paths from here.

#ifndef EVERPROF_MODEL_PATHS_H
#define EVERPROF_MODEL_PATHS_H

#include "binary/coverage_map.h"
#include "exclusions.h"

/// There is one for each file, whatever names lead to it.
struct source_path {
  const char *path; ///< Absolute, with no "." or "..". It need not exist.
  const char *name; ///< From the root if it lies there, and else the path.
  uint32_t number;  ///< In the order of their discovery.
  bool is_wanted;   ///< The filters let it through.
  /// What its markers and the patterns say. It is empty unless it is wanted.
  struct exclusions exclusions;
  struct left_out *left_out;

  // See versions.h.
  uint64_t on_disk; ///< The digest; 0 if it is not wanted, or cannot be read.
  const char *version; ///< That was measured, or null if that is not known.
  bool has_changed;    ///< Some counts are of another version than on disk.
  bool has_old_counts; ///< And they have been kept.
  bool has_several_versions;
  struct source_path *stand_in;
  struct bytes line_hashes; ///< From a saved report, if they were asked for.
};

/// Sources that were built in one folder are now in another.
struct equivalence {
  const char *from, *to;
};

/// A file or folder that the user wants a report on.
struct wanted_place {
  const char *path, *origin; ///< For messages.
  bool has_matched;
};

/// It starts as zeros, and is filled from the options.
struct paths {
  const char *root, *real_root; ///< As given, and with links followed.
  EP_LIST(struct equivalence) equivalences;
  EP_LIST(struct wanted_place *) places;
  GHashTable
      *wanted; ///< Finds those, as given and with links followed; or null.
  patterns ignored;
  struct exclusion_rules rules;
  /// Counts stay with a source that has changed since they were measured.
  bool keeps_old_versions;

  // The sources that have been found.
  GHashTable *by_name, *by_real_path;
  uint32_t count;
  EP_LIST(struct source_path *) changed;
};

/// Null stands for the top of the git checkout that the current folder is in,
/// or else that folder.
void set_root(struct paths *paths, const char *root);
void add_equivalence(struct paths *paths, const char *from, const char *to);
/// Once this has been called, only sources in such files and folders are
/// wanted.
void want_sources(struct paths *paths, const char *place, const char *origin);

/// The same options, and no sources yet.
struct paths paths_like(const struct paths *paths);

/// The source that a compiler, working in `folder`, knew as `name`. Either may
/// be relative, or from Windows. `binary` is where the result was found.
struct source_path *resolve_source(struct paths *paths, struct bytes folder,
                                   struct bytes name, const char *binary);

/// The source at an absolute path, if a mapping has led to it; or else null.
const struct source_path *find_source(const struct paths *paths,
                                      const char *path);

/// The same, but it adds one that no mapping has led to.
const struct source_path *add_source(struct paths *paths, const char *path);

/// Puts a source's exclusions in force, in place of any others.
void set_exclusions(const struct paths *paths, struct source_path *source,
                    struct exclusions exclusions);

/// Whether the filters let an absolute path through.
bool would_be_wanted(const struct paths *paths, const char *path);

/// Relative to the root if it lies there, and else absolute.
const char *name_from_root(const struct paths *paths, const char *path);

#endif
