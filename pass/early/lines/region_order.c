#include "region_order.h"

struct entry {
  const struct ep_region *region;
};

/// A file that is being read.
struct frame {
  size_t next;    ///< Among the entries.
  size_t outside; ///< How many of the open regions belong to other files.
  uint32_t file, parent, use;
};

struct outliner {
  const struct ep_mapping *mapping;
  EP_LIST(struct entry) entries; ///< Sorted as llvm-cov nests them.
  uint32_t *first_entries;       ///< For each file that is yet to be read.
  EP_LIST(struct frame) frames;
  EP_LIST(struct ep_ordered_region) open;
  ep_region_order region_order;
};

static int compare_entries(const void *left, const void *right) {
  const struct ep_region *a = ((const struct entry *)left)->region;
  const struct ep_region *b = ((const struct entry *)right)->region;
  int order = EP_COMPARE(a->file, b->file);
  order = order ? order : ep_compare_positions(a->start, b->start);
  order = order ? order : EP_COMPARE(ep_is_branch(a), ep_is_branch(b));
  order = order ? order : ep_compare_positions(b->end, a->end);
  order = order ? order : EP_COMPARE(a->kind, b->kind);
  return order ? order : EP_COMPARE(a, b);
}

static const struct ep_region *region_of(const struct outliner *self,
                                         struct ep_ordered_region item) {
  return &self->mapping->regions.items[item.region];
}

/// Closes the regions of the current file that end before `position`, and
/// returns the innermost that is left, or null.
static const struct ep_ordered_region *advance(struct outliner *self,
                                               struct ep_position position) {
  size_t outside = self->frames.items[self->frames.count - 1].outside;
  for (; self->open.count > outside; --self->open.count) {
    const struct ep_ordered_region *item =
        &self->open.items[self->open.count - 1];
    if (ep_is_before(position, region_of(self, *item)->end))
      return item;
  }
  return NULL;
}

static void enter(struct outliner *self, uint32_t file, uint32_t parent,
                  uint32_t use) {
  if (self->first_entries[file] != EP_NONE)
    EP_APPEND(self->frames,
              (struct frame){self->first_entries[file], self->open.count, file,
                             parent, use});
  self->first_entries[file] = EP_NONE;
}

static void add_region(struct outliner *self, const struct ep_region *region,
                       struct frame frame) {
  struct ep_ordered_region item = {
      (uint32_t)(region - self->mapping->regions.items), frame.parent,
      frame.use};
  const struct ep_ordered_region *around = advance(self, region->start);
  if (around)
    item.parent = region_of(self, *around)->kind == EP_CODE ? around->region
                                                            : around->parent;
  EP_APPEND(self->region_order, item);
  if (!ep_is_branch(region))
    EP_APPEND(self->open, item);
  if (region->kind == EP_EXPANSION)
    enter(self, region->expanded_file, item.parent,
          region->file ? frame.use : item.region);
}

static void read_file(struct outliner *self, uint32_t file) {
  for (enter(self, file, EP_NONE, EP_NONE); self->frames.count;) {
    struct frame *frame = &self->frames.items[self->frames.count - 1];
    const struct ep_region *region =
        frame->next < self->entries.count
            ? self->entries.items[frame->next].region
            : NULL;
    if (!region || region->file != frame->file) {
      self->open.count = frame->outside;
      --self->frames.count;
    } else {
      ++frame->next;
      add_region(self, region, *frame);
    }
  }
}

ep_region_order ep_order_regions(const struct ep_mapping *mapping) {
  struct outliner self = {.mapping = mapping,
                          .first_entries = ep_nones(mapping->files.count)};
  for (size_t i = 0; i < mapping->regions.count; ++i)
    if (mapping->regions.items[i].kind != EP_MCDC_DECISION &&
        mapping->regions.items[i].kind != EP_SKIPPED)
      EP_APPEND(self.entries, (struct entry){&mapping->regions.items[i]});
  EP_SORT(self.entries, compare_entries);
  for (size_t i = self.entries.count; i--;)
    self.first_entries[self.entries.items[i].region->file] = (uint32_t)i;

  // Any file that no expansion leads to is read on its own.
  for (uint32_t file = 0; file < mapping->files.count; ++file)
    read_file(&self, file);
  free(self.entries.items);
  free(self.first_entries);
  free(self.frames.items);
  free(self.open.items);
  return self.region_order;
}
