// The memory that instrumented code counts in: a copy of the module's counts,
// with either a lane or private memory behind it.
//
// Code reaches the counts by adding a bias to the address of a counter. But if
// the lane is also mapped over the section itself, the bias stays 0: then even
// code that adds no bias counts in the file.

#ifndef EVERPROF_WRITER_H
#define EVERPROF_WRITER_H

#include "../file/lane.h"
#include "../profile/counts.h"

struct ep_mapped_lane {
  uint8_t *counts;
  /// The counts that are no longer the writer's to move or drop.
  uint8_t *baseline;
  void *lock_keeper;
  struct ep_file_id file;
  struct ep_lane_place place;
  bool is_first; ///< Of the writer's. Code may count there for good.
};

/// Maps the lane's pieces from that one on, over the memory of some counts.
EP_PRIVATE ep_error ep_map_pieces_over(const struct ep_lane *lane, size_t first,
                                       uint8_t *counts);

/// Maps a lane, and takes its baseline.
EP_PRIVATE ep_error ep_mapping_open(struct ep_mapped_lane *mapping,
                                    const struct ep_image *image,
                                    struct ep_lane *lane);
EP_PRIVATE void ep_mapping_close(struct ep_mapped_lane *mapping,
                                 const struct ep_image *image);

/// A mapping that code may still be counting in; see switch_by_moving.c. It is
/// a lane if it has a lock keeper.
struct ep_retired {
  struct ep_mapped_lane mapping;
  struct ep_retired *next;
};

struct ep_writer {
  /// For a thread's writer, which is never in place: the module's writer, where
  /// additions are atomic. Otherwise null.
  const struct ep_writer *shared;
  struct ep_mapped_lane mapping; ///< Has no baseline in private memory.
  struct ep_retired *retired;
  struct ep_retired *forgotten; ///< These are only waiting to be unmapped.
  /// The lane is the parent's. A forked child writes there until it has a lane
  /// of its own, and no count there is known to be the child's.
  bool borrowed;
  bool in_place[EP_VALUES]; ///< The lane lies over the part's section.
};

/// Where counts can be added on the writer's behalf while threads run.
static inline uint8_t *ep_writer_atomic_counts(const struct ep_writer *writer) {
  return (writer->shared ? writer->shared : writer)->mapping.counts;
}

static inline bool ep_writer_has_lane(const struct ep_writer *writer) {
  return writer->mapping.baseline;
}

/// Switches to a lane, or to private memory, and takes the writer's own counts
/// along. A zeroed writer gets its memory from whichever is called first.
/// Unless EP_OS_CAN_REMAP, the mapping moves, and the counts follow at the next
/// gathering.
EP_PRIVATE ep_error ep_writer_attach(struct ep_writer *writer,
                                     const struct ep_image *image,
                                     struct ep_lane *lane);
EP_PRIVATE ep_error ep_writer_detach(struct ep_writer *writer,
                                     const struct ep_image *image);

/// Whether a lane would lie over the part's section. If so, code counts in that
/// section even while there is none, so that a program can read its counters.
EP_PRIVATE bool ep_writer_maps_in_place(const struct ep_writer *writer,
                                        const struct ep_image *image,
                                        enum ep_part part);

/// What code must add to an address in the section of counters or bitmap.
EP_PRIVATE intptr_t ep_writer_bias(const struct ep_writer *writer,
                                   const struct ep_image *image,
                                   enum ep_part part);

/// Moves what code has counted in the sections themselves to `counts`, or null.
EP_PRIVATE void ep_writer_drain(const struct ep_writer *writer,
                                const struct ep_image *image, uint8_t *counts);
/// Brings that, and the gains of retired mappings, into the present one.
EP_PRIVATE void ep_writer_gather(struct ep_writer *writer,
                                 const struct ep_image *image);

/// Adds the writer's own counts to `to`, which may be null.
EP_PRIVATE void ep_writer_transfer(struct ep_writer *writer,
                                   const struct ep_image *image,
                                   enum ep_transfer_mode mode, uint8_t *to);

/// Sends what is in the lane, if there is one, on its way to the disk.
EP_PRIVATE ep_error ep_writer_sync(const struct ep_writer *writer,
                                   const struct ep_image *image);

/// Forgets what the parent of a fork counted in memory that is now a copy.
EP_PRIVATE void ep_writer_forget(struct ep_writer *writer,
                                 const struct ep_image *image);

/// In the child of a fork that came in the middle of a change. Trusts nothing
/// but the address of the counts, and takes what is behind that for a parent's
/// lane.
EP_PRIVATE void ep_writer_abandon(struct ep_writer *writer,
                                  const struct ep_image *image);

/// Mappings over the sections stay; the loader removes them with the module.
EP_PRIVATE void ep_writer_free(struct ep_writer *writer,
                               const struct ep_image *image);

#endif
