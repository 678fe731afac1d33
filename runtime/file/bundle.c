#include "bundle.h"

#include "../profile/emit.h"
#include "append.h"

bool ep_suits_bundles(const struct ep_image *image) {
  enum { LEAST_NAMES_SIZE = 1 << 16 };
  // Value blocks follow the names, where there can be no room to grow. Only
  // counters that start as zeros can lie in a hole.
  return EP_OS_HAS_HOLES && image->sections.names.size >= LEAST_NAMES_SIZE &&
         !ep_image_is_correlated(image) && !image->parts[EP_VALUES].size &&
         !(image->version & (EP_KIND_BYTE_COVERAGE | EP_KIND_TEMPORAL));
}

bool ep_bundle_fits(struct ep_bundle *bundle, const struct ep_image *image) {
  const struct ep_profile *found = &bundle->profile;
  if (found->label.role != EP_BUNDLE ||
      found->label.identity != image->identity || !ep_suits_bundles(image))
    return false;
  bundle->lanes = found->header.num_records / image->num_records;
  bundle->capacity =
      found->header.num_counters * 8 / ep_part_span(image, EP_COUNTERS);
  if (bundle->lanes > bundle->capacity ||
      bundle->capacity > EP_MAX_BUNDLE_LANES)
    return false;
  struct ep_header expected =
      ep_bundle_header(image, bundle->lanes, bundle->capacity);
  return !memcmp(&found->header, &expected, sizeof expected) &&
         found->length == ep_paged_length(image, &found->layout) &&
         found->offset % image->page == 0;
}

struct ep_lane_place ep_bundle_place(const struct ep_bundle *bundle,
                                     const struct ep_image *image,
                                     size_t number) {
  const struct ep_profile *in = &bundle->profile;
  uint64_t label = in->offset + ep_label_offset(in);
  size_t counters = ep_part_span(image, EP_COUNTERS),
         bitmap = ep_part_span(image, EP_BITMAP);
  uint64_t start = in->offset + in->layout.counters + number * counters;
  return (struct ep_lane_place){
      .lock = start,
      .writer = label + offsetof(struct ep_bundle_label, writers) +
                number * sizeof(uint64_t),
      .crowded = label + offsetof(struct ep_bundle_label, crowded),
      .pieces = {{start, counters},
                 {in->offset + in->layout.bitmap + number * bitmap, bitmap}}};
}

ep_error ep_bundle_reuse(struct ep_lane *lane, const struct ep_image *image,
                         const struct ep_bundle *bundle, size_t number,
                         struct ep_span buffer) {
  lane->place = ep_bundle_place(bundle, image, number);
  uint64_t writer;
  EP_TRY(ep_os_read(&lane->file, lane->place.writer, &writer, sizeof writer));
  return ep_lane_take_over(lane, image, &bundle->profile, number, writer,
                           buffer);
}

/// Takes over a lane whose records are this process's own work.
static ep_error take_new_lane(struct ep_lane *lane,
                              const struct ep_image *image,
                              const struct ep_bundle *bundle) {
  lane->place = ep_bundle_place(bundle, image, bundle->lanes);
  lane->fresh = true;
  EP_TRY(ep_lane_lock(lane, lane->place.lock));
  lane->file.solid_size = 0;
  return ep_lane_take_over(lane, image, &bundle->profile, bundle->lanes,
                           ep_os_process_token(), (struct ep_span){0});
}

ep_error ep_bundle_grow(struct ep_lane *lane, const struct ep_image *image,
                        const struct ep_bundle *bundle, struct ep_span buffer) {
  const struct ep_profile *found = &bundle->profile;
  struct ep_sink sink = ep_file_sink(&lane->file, buffer);
  sink.offset = found->offset + found->layout.padding;
  EP_TRY(ep_os_reserve(&lane->file, sink.offset, image->sections.records.size));
  ep_emit_records(&sink, image, bundle->lanes);
  EP_TRY(ep_sink_flush(&sink));
  EP_TRY(take_new_lane(lane, image, bundle));

  struct ep_header header =
      ep_bundle_header(image, bundle->lanes + 1, bundle->capacity);
  uint8_t bytes[sizeof header];
  return ep_os_write(&lane->file, found->offset, bytes,
                     ep_header_encode(&header, bytes));
}

/// Each bundle is larger than all before it, so that few repeat the names. But
/// a copy of the file may fill its holes, so none is huge.
static size_t capacity_after(const struct ep_image *image, size_t earlier) {
  enum { LEAST = 8, GROWTH = 4, LEAST_IF_HUGE = 4, USUAL_BYTES = 1 << 30 };
  size_t each = image->sections.records.size + image->counts_size;
  size_t most = ep_max(USUAL_BYTES / each, LEAST_IF_HUGE);
  return ep_min(ep_max(LEAST, GROWTH * earlier),
                ep_min(most, EP_MAX_BUNDLE_LANES));
}

ep_error ep_bundle_append(struct ep_lane *lane, const struct ep_image *image,
                          uint64_t end, size_t earlier, struct ep_span buffer) {
  struct ep_bundle bundle = {.capacity = capacity_after(image, earlier)};
  struct ep_profile *profile = &bundle.profile;
  profile->offset = ep_align(end, image->page);
  profile->header = ep_bundle_header(image, 1, bundle.capacity);
  profile->layout = ep_layout_of(&profile->header);
  profile->length = ep_paged_length(image, &profile->layout);
  profile->label = ep_label_for(image, EP_BUNDLE, profile->length);
  if (profile->length > EP_PLACEHOLDER_MAX_LENGTH ||
      profile->offset + profile->length > lane->file.size_limit)
    return EP_TOO_BIG;

  struct ep_appending out = {.version = image->version,
                             .start = profile->offset,
                             .length = profile->length,
                             .is_visible = true,
                             .has_holes = true};
  EP_TRY(ep_append_begin(&out, &lane->file, buffer));
  ep_emit_bundle(&out.sink, image, bundle.capacity);
  EP_TRY(ep_sink_flush(&out.sink));
  EP_TRY(take_new_lane(lane, image, &bundle));
  return ep_append_finish(&out);
}
