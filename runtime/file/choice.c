#include "choice.h"

#include "bundle.h"

struct choice {
  struct ep_lane *lane;
  const struct ep_image *image;
  struct ep_index *index;
  ep_holds_lane *holds;
  struct ep_span buffer;

  size_t lanes;           ///< The module's, of those looked at so far.
  struct ep_bundle roomy; ///< One that is not full, if it has a capacity.
};

static ep_error lock_unless_held(const struct choice *self, uint64_t lock) {
  return self->holds && self->holds(self->lane->file.id, lock)
             ? EP_BUSY
             : ep_lane_lock(self->lane, lock);
}

static ep_error try_lane(struct choice *self, uint64_t offset) {
  EP_TRY(lock_unless_held(self, offset));
  struct ep_profile found;
  EP_TRY(ep_index_read(self->index, &self->lane->file, offset, &found));
  return found.offset == offset
             ? ep_lane_reuse(self->lane, self->image, &found, self->buffer)
             : EP_BUSY;
}

static ep_error try_bundle(struct choice *self, uint64_t offset) {
  struct ep_bundle bundle;
  EP_TRY(
      ep_index_read(self->index, &self->lane->file, offset, &bundle.profile));
  if (bundle.profile.offset != offset || !ep_bundle_fits(&bundle, self->image))
    return EP_BUSY;
  self->lanes += bundle.lanes;
  if (bundle.lanes < bundle.capacity)
    self->roomy = bundle;
  for (size_t i = 0; i < bundle.lanes; ++i) {
    ep_error error =
        lock_unless_held(self, ep_bundle_place(&bundle, self->image, i).lock);
    if (!error)
      return ep_bundle_reuse(self->lane, self->image, &bundle, i, self->buffer);
    if (error != EP_BUSY)
      return error;
  }
  return EP_BUSY;
}

/// Linux goes through all of a file's locks for each one that is tried. So in a
/// file of very many lanes, only a sample of the module's is: the result is one
/// in how many. A new lane is then added if nearly all are in use.
static size_t sampling_step(const struct choice *self) {
  enum { LEAST_TRIES = 32, MOST_LOCKS_VISITED = 1 << 20 };
  const struct ep_index *index = self->index;
  size_t own = 0;
  for (size_t i = 0; i < index->num_lanes; ++i)
    own += index->lanes[i].identity == self->image->identity;
  return 1 +
         own / ep_max(LEAST_TRIES, MOST_LOCKS_VISITED / (index->num_lanes + 1));
}

static ep_error reuse_any(struct choice *self) {
  const struct ep_index *index = self->index;
  size_t step = sampling_step(self);
  for (size_t i = 0; i < index->num_lanes; ++i) {
    struct ep_index_entry entry = index->lanes[i];
    if (entry.identity != self->image->identity)
      continue;
    self->lane->is_first = false;
    ep_error error = EP_BUSY;
    if (entry.is_bundle)
      error = try_bundle(self, entry.offset);
    else if (!self->lanes++ || ep_hash(index->reader, i) % step == 0)
      error = try_lane(self, entry.offset);
    if (error != EP_BUSY)
      return error;
  }
  return EP_BUSY;
}

ep_error ep_choose_lane(struct ep_lane *lane, const struct ep_image *image,
                        struct ep_index *index, ep_holds_lane *holds,
                        struct ep_span buffer) {
  struct choice self = {lane, image, index, holds, .buffer = buffer};
  ep_error error = reuse_any(&self);
  if (error != EP_BUSY)
    return error;
  // A file's correlated profiles are all read with one binary's records, which
  // rules out both other modules and placeholders.
  if (ep_image_is_correlated(image) && index->end)
    return EP_FOREIGN;
  if (self.roomy.capacity)
    return ep_bundle_grow(lane, image, &self.roomy, buffer);
  error = self.lanes && ep_suits_bundles(image)
              ? ep_bundle_append(lane, image, index->end, self.lanes, buffer)
              : EP_TOO_BIG;
  return error == EP_TOO_BIG
             ? ep_lane_append(lane, image, index->end, true, buffer)
             : error;
}
