#include "index.h"

#include "placeholder.h"

struct file_source {
  struct ep_source source;
  struct ep_index *index;
};

static ep_error read_window(struct ep_source *source, uint64_t offset, void *to,
                            size_t size) {
  struct ep_index *index = ((struct file_source *)source)->index;
  if (offset < index->window_offset ||
      offset + size > index->window_offset + index->window_size) {
    size_t available = ep_min(sizeof index->window, source->size - offset);
    index->window_size = 0;
    EP_TRY(ep_os_read(source->context, offset, index->window, available));
    index->window_offset = offset;
    index->window_size = available;
  }
  memcpy(to, index->window + (offset - index->window_offset), size);
  return EP_OK;
}

static ep_error open_source(struct ep_index *index, const struct ep_file *file,
                            struct file_source *in) {
  index->window_size = 0;
  *in = (struct file_source){{read_window, file, 0}, index};
  return ep_os_size(file, &in->source.size);
}

ep_error ep_index_read(struct ep_index *index, const struct ep_file *file,
                       uint64_t offset, struct ep_profile *profile) {
  if (index->last.length && index->last.offset == offset) {
    *profile = index->last;
    return EP_OK;
  }
  struct file_source in;
  EP_TRY(open_source(index, file, &in));
  return ep_parse_next(&in.source, offset, profile);
}

static ep_error add_lane(struct ep_index *index, struct ep_index_entry lane) {
  if (index->num_lanes == index->capacity) {
    size_t capacity = index->capacity ? 4 * index->capacity : 256;
    struct ep_index_entry *lanes = ep_os_allocate(capacity * sizeof lane);
    if (!lanes)
      return EP_NO_MEMORY;
    if (index->lanes)
      memcpy(lanes, index->lanes, index->num_lanes * sizeof lane);
    ep_os_free(index->lanes, index->capacity * sizeof lane);
    index->lanes = lanes;
    index->capacity = capacity;
  }
  index->lanes[index->num_lanes++] = lane;
  return EP_OK;
}

/// Zeros what a placeholder hides, and then the placeholder. A file cannot
/// start with zeros, so there the placeholder only shrinks; the next lane may
/// overwrite it.
static ep_error clear_placeholder(const struct ep_file *file,
                                  const struct ep_profile *placeholder) {
  if (placeholder->length < EP_PLACEHOLDER_SIZE)
    return EP_DAMAGED;
  uint64_t hidden = placeholder->offset + EP_PLACEHOLDER_SIZE;
  EP_TRY(ep_os_clear(file, hidden, placeholder->offset + placeholder->length));
  if (placeholder->offset)
    return ep_os_write_zeros(file, placeholder->offset, hidden);
  return placeholder->length == EP_PLACEHOLDER_SIZE
             ? EP_OK
             : ep_placeholder_write(file, 0, placeholder->header.version,
                                    EP_PLACEHOLDER_SIZE);
}

ep_error ep_index_empty(struct ep_index *index, const struct ep_file *file,
                        uint64_t version) {
  index->num_lanes = 0;
  uint64_t size;
  EP_TRY(ep_os_size(file, &size));
  uint64_t length = ep_align(size, EP_PLACEHOLDER_SIZE);
  if (length > EP_PLACEHOLDER_MAX_LENGTH || length > file->size_limit)
    return ep_os_truncate(file, 0);
  EP_TRY(ep_os_write_zeros(file, size, length));
  EP_TRY(ep_placeholder_write(file, 0, version, length));
  EP_TRY(clear_placeholder(
      file, &(struct ep_profile){.length = length, .header.version = version}));
  // If a reader's mapping forbids this, what is left is only zeros.
  ep_os_truncate(file, EP_PLACEHOLDER_SIZE);
  return EP_OK;
}

/// Keeps what the index has up to the end of its last lane, if that lane is
/// still there, and otherwise nothing.
static void keep_known_lanes(struct ep_index *index, const struct ep_file *file,
                             struct ep_source *source) {
  uint64_t reader = ep_os_process_token();
  if (index->num_lanes && index->reader == reader &&
      ep_same_file(index->file, file->id)) {
    struct ep_index_entry last = index->lanes[index->num_lanes - 1];
    struct ep_profile lane;
    if (!ep_parse_next(source, last.offset, &lane) &&
        lane.offset == last.offset && lane.label.identity == last.identity) {
      index->end = lane.offset + lane.length;
      return;
    }
  }
  index->file = file->id;
  index->reader = reader;
  index->num_lanes = index->version = index->end = 0;
  index->has_ours = index->has_others = false;
}

ep_error ep_index_update(struct ep_index *index, const struct ep_file *file) {
  struct file_source in;
  EP_TRY(open_source(index, file, &in));
  index->last.length = 0;
  keep_known_lanes(index, file, &in.source);

  struct ep_profile profile;
  for (uint64_t at = index->end;; at = profile.offset + profile.length) {
    ep_error error = ep_parse_next(&in.source, at, &profile);
    if (error)
      return error == EP_MISSING ? EP_OK : error;
    if (profile.label.role == EP_PLACEHOLDER) {
      if (file->lockless) // Its writer may be at work.
        index->has_others = true;
      else
        EP_TRY(clear_placeholder(file, &profile));
      continue;
    }

    bool is_bundle = profile.label.role == EP_BUNDLE;
    if (profile.label.role == EP_LANE || is_bundle)
      EP_TRY(
          add_lane(index, (struct ep_index_entry){profile.label.identity,
                                                  profile.offset, is_bundle}));
    if (!index->version)
      index->version = profile.header.version;
    index->end = profile.offset + profile.length;
    index->last = profile;
    bool ours = profile.label.writer == index->reader;
    index->has_ours |= ours;
    index->has_others |= !ours;
  }
}

void ep_index_free(struct ep_index *index) {
  ep_os_free(index->lanes, index->capacity * sizeof *index->lanes);
  index->lanes = NULL;
  index->num_lanes = index->capacity = 0;
}
