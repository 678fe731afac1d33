#include "encoding.h"

void ep_write_count(ep_bytes *out, struct ep_count count) {
  ep_write_leb128(out,
                  (uint64_t)count.index << EP_COUNT_KIND_BITS | count.kind);
}

static void write_header(ep_bytes *out, const struct ep_region *region) {
  if (region->kind == EP_CODE || region->kind == EP_GAP)
    ep_write_count(out, region->count);
  else if (region->kind == EP_EXPANSION)
    ep_write_leb128(out, (uint64_t)region->expanded_file << EP_HEADER_BITS |
                             EP_EXPANSION_FLAG);
  else
    ep_write_leb128(out, region->kind << EP_HEADER_BITS);
  if (ep_is_branch(region)) {
    ep_write_count(out, region->count);
    ep_write_count(out, region->false_count);
  }
  for (unsigned i = 0; i < ep_mcdc_fields(region->kind); ++i)
    ep_write_leb128(out, region->mcdc[i]);
}

static void write_place(ep_bytes *out, const struct ep_region *region,
                        uint32_t last_line) {
  ep_write_leb128(out, region->start.line - last_line);
  ep_write_leb128(out, region->start.column);
  ep_write_leb128(out, region->end.line - region->start.line);
  ep_write_leb128(out, region->end.column |
                           (region->kind == EP_GAP ? EP_GAP_FLAG : 0));
}

ep_bytes ep_encode_mapping(const struct ep_mapping *mapping) {
  ep_bytes out = {0};
  ep_write_leb128(&out, mapping->files.count);
  for (size_t i = 0; i < mapping->files.count; ++i)
    ep_write_leb128(&out, mapping->files.items[i]);

  ep_write_leb128(&out, mapping->expressions.count);
  for (size_t i = 0; i < mapping->expressions.count; ++i) {
    ep_write_count(&out, mapping->expressions.items[i].left);
    ep_write_count(&out, mapping->expressions.items[i].right);
  }

  const struct ep_region *regions = mapping->regions.items;
  for (size_t file = 0, next = 0; file < mapping->files.count; ++file) {
    size_t end = next;
    while (end < mapping->regions.count && regions[end].file == file)
      ++end;
    ep_write_leb128(&out, end - next);
    for (uint32_t last_line = 0; next < end; ++next) {
      write_header(&out, &regions[next]);
      write_place(&out, &regions[next], last_line);
      last_line = regions[next].start.line;
    }
  }

  for (size_t i = 0; i < mapping->trailer.count; ++i)
    EP_APPEND(out, mapping->trailer.items[i]);
  return out;
}

static int compare_regions(const void *left, const void *right) {
  const struct ep_region *a = *(const struct ep_region *const *)left,
                         *b = *(const struct ep_region *const *)right;
  int order = EP_COMPARE(a->file, b->file);
  order = order ? order : EP_COMPARE(a->start.line, b->start.line);
  return order ? order : EP_COMPARE(a, b);
}

void ep_sort_regions(struct ep_mapping *mapping) {
  size_t count = mapping->regions.count;
  const struct ep_region **order =
      (const struct ep_region **)ep_allocate(count, sizeof(void *));
  for (size_t i = 0; i < count; ++i)
    order[i] = &mapping->regions.items[i];
  ep_sort((void *)order, count, sizeof(void *), compare_regions);
  struct ep_region *sorted = ep_allocate(count, sizeof *sorted);
  for (size_t i = 0; i < count; ++i)
    sorted[i] = *order[i];
  free((void *)order);
  free(mapping->regions.items);
  mapping->regions.items = sorted;
  mapping->regions.capacity = count;
}
