#include "encoding.h"

static void write_number(ep_bytes *out, uint64_t number) {
  for (; number > 0x7f; number >>= 7)
    EP_APPEND(*out, (uint8_t)(number | 0x80));
  EP_APPEND(*out, (uint8_t)number);
}

static void write_count(ep_bytes *out, struct ep_count count) {
  write_number(out, (uint64_t)count.index << EP_COUNT_KIND_BITS | count.kind);
}

static void write_header(ep_bytes *out, const struct ep_region *region) {
  if (region->kind == EP_CODE || region->kind == EP_GAP)
    write_count(out, region->count);
  else if (region->kind == EP_EXPANSION)
    write_number(out, (uint64_t)region->expanded_file << EP_HEADER_BITS |
                          EP_EXPANSION_FLAG);
  else
    write_number(out, region->kind << EP_HEADER_BITS);
  if (ep_is_branch(region)) {
    write_count(out, region->count);
    write_count(out, region->false_count);
  }
  for (unsigned i = 0; i < ep_mcdc_fields(region->kind); ++i)
    write_number(out, region->mcdc[i]);
}

static void write_place(ep_bytes *out, const struct ep_region *region,
                        uint32_t last_line) {
  write_number(out, region->start.line - last_line);
  write_number(out, region->start.column);
  write_number(out, region->end.line - region->start.line);
  write_number(out,
               region->end.column | (region->kind == EP_GAP ? EP_GAP_FLAG : 0));
}

ep_bytes ep_encode_mapping(const struct ep_mapping *mapping) {
  ep_bytes out = {0};
  write_number(&out, mapping->files.count);
  for (size_t i = 0; i < mapping->files.count; ++i)
    write_number(&out, mapping->files.items[i]);

  write_number(&out, mapping->expressions.count);
  for (size_t i = 0; i < mapping->expressions.count; ++i) {
    write_count(&out, mapping->expressions.items[i].left);
    write_count(&out, mapping->expressions.items[i].right);
  }

  const struct ep_region *regions = mapping->regions.items;
  for (size_t file = 0, next = 0; file < mapping->files.count; ++file) {
    size_t end = next;
    while (end < mapping->regions.count && regions[end].file == file)
      ++end;
    write_number(&out, end - next);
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
