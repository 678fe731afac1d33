#include "import.h"

#include "targets.h"
#include "values.h"

struct importer {
  const struct ep_image *image;
  const struct ep_profile *profile;
  const uint8_t *bytes;
  uint8_t *counts;
  struct ep_header our_header;
  uint64_t first_record, values_done;
};

/// The sections may differ in order and padding, as between two linkers.
static bool import_range(const struct importer *self, enum ep_part part,
                         size_t index, const uint8_t *theirs) {
  bool (*locate)(struct ep_record_format, const struct ep_header *,
                 const uint8_t *, uint64_t, struct ep_range *) =
      part == EP_COUNTERS ? ep_record_counters : ep_record_bitmap;
  if (ep_image_is_duplicate(self->image, index))
    return true;
  struct ep_range from, to;
  if (!locate(EP_RECORD, &self->profile->header, theirs,
              self->first_record + index, &from) ||
      !locate(EP_RECORD, &self->our_header, ep_image_record(self->image, index),
              index, &to) ||
      from.size != to.size)
    return false;
  const struct ep_layout *layout = &self->profile->layout;
  uint64_t section = part == EP_COUNTERS ? layout->counters : layout->bitmap;
  if (self->counts)
    memcpy(self->counts + self->image->parts[part].offset + to.offset,
           self->bytes + section + from.offset, to.size);
  return true;
}

/// Only blocks of our own shape will do: stock's hold the addresses of a
/// process that may be long gone.
static bool import_block(struct importer *self, const uint8_t *ours) {
  if (!ep_record_has_sites(EP_RECORD, ours))
    return true;
  uint64_t size = ep_block_size(self->image, ours);
  uint64_t at = self->profile->layout.values + self->values_done;
  if (at + size > self->profile->length || ep_load32(self->bytes + at) != size)
    return false;
  if (self->counts)
    memcpy(self->counts + self->image->parts[EP_VALUES].offset +
               self->values_done,
           self->bytes + at, size);
  self->values_done += size;
  return true;
}

bool ep_import(const struct ep_image *image, const struct ep_profile *profile,
               size_t lane, const uint8_t *bytes, uint8_t *counts) {
  struct importer self = {image,
                          profile,
                          bytes,
                          counts,
                          ep_plain_header(image),
                          lane * image->num_records,
                          0};
  // Time stamps cannot be added, and without records nothing shows whose
  // counters these are.
  if (profile->header.version != image->version ||
      profile->header.num_records !=
          image->num_records * ep_lanes_to_import(image, profile) ||
      image->version & EP_KIND_TEMPORAL || ep_image_is_correlated(image))
    return false;

  for (size_t i = 0; i < image->num_records; ++i) {
    const uint8_t *ours = ep_image_record(image, i);
    const uint8_t *theirs = bytes + profile->layout.records +
                            (self.first_record + i) * EP_RECORD.size;
    if (memcmp(ours, theirs, EP_RECORD_COUNTERS) != 0 ||
        !import_range(&self, EP_COUNTERS, i, theirs) ||
        !import_range(&self, EP_BITMAP, i, theirs) ||
        !import_block(&self, ours))
      return false;
  }
  return true;
}
