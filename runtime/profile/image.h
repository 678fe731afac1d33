// The constant part of a module's profile: its sections, its identity, and the
// shape of its lanes.

#ifndef EVERPROF_IMAGE_H
#define EVERPROF_IMAGE_H

#include "../abi.h"
#include "../format/format.h"
#include "../os/os.h"

_Static_assert(EP_RAW_VERSION >= EP_OLDEST_RAW &&
                   EP_RAW_VERSION <= EP_NEWEST_RAW,
               "everprof does not know this LLVM's raw profile version");

/// The record format of the code that this runtime is linked with.
#define EP_RECORD ep_record_format(EP_RAW_VERSION)

/// The parts of a profile that change as the program runs.
enum ep_part { EP_COUNTERS, EP_BITMAP, EP_VALUES, EP_PARTS };

struct ep_image {
  // Given.
  struct ep_sections sections;
  struct ep_span build_id;
  const char *path;
  uint64_t version;    ///< The raw version, and the EP_KIND flags.
  unsigned call_slots; ///< How many targets a call site can hold.
  size_t page;

  // Derived by ep_image_measure.
  uint64_t identity;
  size_t num_records;
  bool has_hits; ///< Its counters are the plugin's hit counters.
  /// The module's *counts* are the pages of a lane that can change. Every copy
  /// of them in memory has that shape.
  size_t counts_size;
  struct ep_range parts[EP_PARTS]; ///< Where they lie in the counts.
  /// Where a lane has pages of names before its values, and how many bytes.
  struct ep_range skipped;
  size_t lane_size;
  /// What the records' pointers are relative to; see format.h.
  uint64_t deltas[EP_VALUES];
  /// A bit for each record, or null if no record is a duplicate.
  uint8_t *duplicates;
  /// The size of the blank counters and bitmap that duplicates are given. In a
  /// profile they follow the part; nothing ever counts in them.
  size_t spare[EP_VALUES];
};

/// Returns null, or why the module cannot be recorded and what to do about it.
/// Either way, ep_image_free undoes it.
EP_PRIVATE const char *ep_image_measure(struct ep_image *image);
EP_PRIVATE void ep_image_free(struct ep_image *image);

/// The header of a lane, or of a profile with no more padding than it needs.
EP_PRIVATE struct ep_header ep_lane_header(const struct ep_image *image);
EP_PRIVATE struct ep_header ep_plain_header(const struct ep_image *image);
/// That of a bundle with so many lanes, and room for `capacity`.
EP_PRIVATE struct ep_header ep_bundle_header(const struct ep_image *image,
                                             size_t lanes, size_t capacity);

/// The length of a lane or a bundle.
static inline uint64_t ep_paged_length(const struct ep_image *image,
                                       const struct ep_layout *layout) {
  return ep_align(layout->values + image->parts[EP_VALUES].size, image->page);
}

/// The size of the pages that one lane has for its counters or its bitmap.
static inline size_t ep_part_span(const struct ep_image *image,
                                  enum ep_part part) {
  return ep_align(image->parts[part].size + image->spare[part], image->page);
}

static inline uint8_t *ep_image_record(const struct ep_image *image,
                                       size_t index) {
  return image->sections.records.start + index * EP_RECORD.size;
}

/// Whether an earlier record has the same counters. Every definition of a weak
/// function leaves a record, and the linker points them all at the counters of
/// the first, which is the one that runs. LLVM would credit each with those.
static inline bool ep_image_is_duplicate(const struct ep_image *image,
                                         size_t index) {
  return image->duplicates && image->duplicates[index / 8] >> index % 8 & 1;
}

/// The section that instrumented code counts in, for counters or the bitmap.
static inline struct ep_span ep_image_section(const struct ep_image *image,
                                              enum ep_part part) {
  return part == EP_COUNTERS ? image->sections.counters
                             : image->sections.bitmap;
}

/// Whether records and names are left to llvm-profdata to find in the binary.
static inline bool ep_image_is_correlated(const struct ep_image *image) {
  return !image->num_records;
}

#endif
