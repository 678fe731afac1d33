// All that a binary says for coverage: a record with a mapping for each
// function, the file names of each translation unit, and the functions' names.
// A record finds the other two by the lower half of their MD5.

#ifndef EVERPROF_COVERAGE_MAP_H
#define EVERPROF_COVERAGE_MAP_H

#include "object.h"
#include "support/index_table.h"

#include "mapping/records.h"

/// Those of a source as it was compiled; see source_text.h. Zeros if unknown.
struct digests {
  uint64_t exact, loose;
};

/// A translation unit. Its list of files is unpacked when it is first needed.
struct unit {
  struct bytes packed;
  bool has_folder; ///< The first name is of the folder that it was compiled in.
  bool is_unpacked;
  EP_LIST(struct bytes) files; ///< Empty if the list is damaged.
};

/// It starts as zeros, and points into the files that have been added.
struct coverage_map {
  bool skips_names; ///< For the caller to set.
  EP_LIST(struct ep_function_record) records;
  EP_LIST(struct unit) units;
  EP_LIST(struct bytes) names;
  /// The digits that the plugin has stored for a unit. Several objects may have
  /// one unit, and different digests.
  EP_LIST(struct unit_digests {
    struct bytes digits;
    size_t other; ///< Another of the same unit, or NOT_FOUND.
  })
  digests;
  struct table unit_table, name_table, digest_table;
  EP_LIST(void *) buffers;
  /// The first damage, beyond which its section could not be read; or null.
  const char *fault;
};

/// Adds an executable, a library, or one member of an archive.
void add_to_map(struct coverage_map *map, const struct object *object);

/// Adds a name that the binary lacks. The text must outlive the map.
void add_function_name(struct coverage_map *map, struct bytes name);

/// Null if it is missing.
const struct unit *unit_of(struct coverage_map *map,
                           const struct ep_function_record *record);

/// Those of one of the record's files, in the `nth` object that has its unit.
/// Returns false if there are not so many.
bool digests_of(const struct coverage_map *map,
                const struct ep_function_record *record, uint32_t file,
                size_t nth, struct digests *digests);

/// Empty if it is missing.
struct bytes name_of(const struct coverage_map *map, uint64_t name_hash);

/// What stands for a name or a list of files.
uint64_t hash_like_llvm(struct bytes bytes);

void free_map(struct coverage_map *map);

#endif
