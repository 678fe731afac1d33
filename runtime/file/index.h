// What a profile file holds. Lanes never move, so the index of the last file
// is kept and only extended: many modules can share a file without each one
// reading all of it.

#ifndef EVERPROF_INDEX_H
#define EVERPROF_INDEX_H

#include "../format/parse.h"
#include "../os/os.h"

/// A lane, or a bundle of them.
struct ep_index_entry {
  uint64_t identity;
  uint64_t offset : 63, is_bundle : 1;
};

struct ep_index {
  struct ep_file_id file;
  uint64_t reader; ///< The token of the process that this index is true for.

  struct ep_index_entry *lanes;
  size_t num_lanes, capacity;
  uint64_t version; ///< Of the first profile; 0 if there is none.
  uint64_t end;     ///< Of the last profile.
  bool has_ours;    ///< This process was the last writer of some lane.
  bool has_others;  ///< Some profile is not of that sort.

  /// The last profile that the latest update read, if its length is not 0.
  struct ep_profile last;

  /// A cache of the file's bytes, for one ep_index_update.
  uint64_t window_offset;
  size_t window_size;
  uint8_t window[1024];
};

/// Indexes a locked file, and clears away any placeholder that a kill left in
/// it. Returns EP_DAMAGED or EP_FOREIGN as ep_parse_next does.
EP_PRIVATE ep_error ep_index_update(struct ep_index *index,
                                    const struct ep_file *file);

/// Reads the profile at `offset`, in the file that has just been indexed.
EP_PRIVATE ep_error ep_index_read(struct ep_index *index,
                                  const struct ep_file *file, uint64_t offset,
                                  struct ep_profile *profile);

/// Leaves only a placeholder in a locked file that is not empty and has no
/// writer. The file stays readable throughout, unless it is too large to be
/// hidden.
EP_PRIVATE ep_error ep_index_empty(struct ep_index *index,
                                   const struct ep_file *file,
                                   uint64_t version);

EP_PRIVATE void ep_index_free(struct ep_index *index);

#endif
