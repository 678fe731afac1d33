#include "contents.h"

#include "leb128.h"

#include <inttypes.h>
#include <stdarg.h>
#include <zlib.h>

bool reject(struct chunk *chunk, const char *section, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(chunk->fault, sizeof chunk->fault, format, arguments);
  va_end(arguments);
  chunk->section = section;
  return false;
}

bool reject_as_cut(struct chunk *chunk, const char *section, uint64_t limit,
                   uint64_t end, bool at_least) {
  chunk->cut_at = limit;
  chunk->end = end;
  return reject(chunk, section,
                "is cut at byte %" PRIu64 " of %s%" PRIu64 ", in the %s", limit,
                at_least ? "at least " : "", end, section);
}

static bool check_build_ids(struct reader *reader, struct chunk *chunk) {
  const struct ep_profile *profile = &chunk->profile;
  uint64_t end = profile->offset + profile->layout.records;
  for (uint64_t at = profile->offset + profile->layout.build_ids; at < end;) {
    uint64_t size = ep_load64(peek(reader, at, 8));
    if (!size || size > end - at || (end - at) % 8 ||
        8 + ep_align(size, 8) > end - at)
      return reject(chunk, "build IDs",
                    "has a build ID at byte %" PRIu64
                    " that does not fit its section",
                    at);
    at += 8 + ep_align(size, 8);
  }
  return true;
}

static bool check_records(struct reader *reader, struct chunk *chunk) {
  const struct ep_profile *profile = &chunk->profile;
  for (uint64_t i = 0; i < profile->header.num_records; ++i) {
    const uint8_t *record = peek_record(reader, profile, i);
    struct ep_range counters, bitmap;
    if (!ep_record_counters(format_of(profile), &profile->header, record, i,
                            &counters) ||
        !counters.size ||
        !ep_record_bitmap(format_of(profile), &profile->header, record, i,
                          &bitmap))
      return reject(chunk, "function records",
                    "has a function record, number %" PRIu64 " of %" PRIu64
                    ", whose counters or bitmap are not in their section",
                    i + 1, profile->header.num_records);
  }
  return true;
}

/// LLVM takes a count that has its top byte set for a sign of corruption.
static bool check_counters(struct reader *reader, struct chunk *chunk) {
  const struct ep_profile *profile = &chunk->profile;
  if (profile->header.version & (EP_KIND_BYTE_COVERAGE | EP_KIND_TEMPORAL))
    return true;
  uint64_t start = profile->offset + profile->layout.counters,
           end = start + 8 * profile->header.num_counters;
  for (uint64_t at = start; (at = skip_bytes(reader, at, end, 0)) < end;
       at += 8) {
    at -= (at - start) % 8;
    if (ep_load64(peek(reader, at, 8)) > UINT64_C(1) << 56)
      return reject(
          chunk, "counters",
          "has a count at byte %" PRIu64 " that is too large to be true", at);
  }
  return true;
}

static uint64_t read_leb128(struct reader *reader, uint64_t *at) {
  const uint8_t *start = peek(reader, *at, EP_MAX_LEB128_SIZE), *next = start;
  uint64_t number = ep_read_leb128(&next, start + EP_MAX_LEB128_SIZE);
  *at += (uint64_t)(next - start);
  return number;
}

static bool inflates_to(struct reader *reader, uint64_t at, uint64_t end,
                        uint64_t size) {
  z_stream stream = {0};
  int state = inflateInit(&stream);
  while (state == Z_OK && stream.total_out <= size) {
    uint8_t text[8192];
    stream.avail_in = (uInt)ep_min(end - at - stream.total_in, 4096);
    stream.next_in =
        (uint8_t *)peek(reader, at + stream.total_in, stream.avail_in);
    stream.avail_out = sizeof text;
    stream.next_out = text;
    state = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  return state == Z_STREAM_END && stream.total_out == size;
}

/// Each object adds a run of names: two sizes, and text that may be compressed.
static bool check_names(struct reader *reader, struct chunk *chunk,
                        const char *section, uint64_t start, uint64_t size) {
  uint64_t at = chunk->profile.offset + start, end = at + size;
  while (at < end) {
    uint64_t run = at, plain = read_leb128(reader, &at),
             packed = read_leb128(reader, &at);
    uint64_t stored = packed ? packed : plain;
    if (at > end || !plain || stored > end - at ||
        (packed && !inflates_to(reader, at, at + packed, plain)))
      return reject(chunk, section,
                    "has %s at byte %" PRIu64 " that cannot be decoded",
                    section, run);
    at = skip_bytes(reader, at + stored, end, 0);
  }
  return true;
}

bool check_contents(struct reader *reader, struct chunk *chunk) {
  const struct ep_profile *profile = &chunk->profile;
  return check_build_ids(reader, chunk) && check_records(reader, chunk) &&
         check_counters(reader, chunk) &&
         check_names(reader, chunk, "names", profile->layout.names,
                     profile->header.names_size) &&
         check_names(reader, chunk, "vtable names",
                     profile->layout.vtable_names,
                     profile->header.vtable_names_size);
}

/// A block is as runtime/profile/values.h says, but with any number of entries
/// a site.
static bool is_value_block(struct reader *reader, uint64_t at, uint64_t end) {
  uint32_t kinds = ep_load32(peek(reader, at + 4, 4));
  if (kinds > EP_VALUE_KINDS || (end - at) % 8 || end == at)
    return false;
  for (at += 8; kinds; --kinds) {
    uint32_t kind = ep_load32(peek(reader, at, 4)),
             sites = ep_load32(peek(reader, at + 4, 4));
    uint64_t next = at + 8 + ep_align(sites, 8);
    if (kind >= EP_VALUE_KINDS || sites > UINT16_MAX || next > end)
      return false;
    for (uint32_t i = 0; i < sites; ++i)
      next += 16 * *peek(reader, at + 8 + i, 1);
    at = next;
  }
  return at <= end;
}

bool check_values(struct reader *reader, struct chunk *chunk, uint64_t limit) {
  static const char section[] = "value data";
  struct ep_profile *profile = &chunk->profile;
  uint64_t blocks = 0;
  for (uint64_t i = 0; i < profile->header.num_records; ++i)
    blocks += ep_record_has_sites(format_of(profile),
                                  peek_record(reader, profile, i));

  uint64_t start = profile->offset + profile->layout.values, at = start;
  for (; blocks; --blocks) {
    uint64_t end = at + (limit - at < 8 ? 8 : ep_load32(peek(reader, at, 4)));
    if (end > limit && profile->label.magic)
      return reject(chunk, section,
                    "has value data at byte %" PRIu64 " that runs past its end",
                    at);
    if (end > limit) {
      reject_as_cut(chunk, section, limit, end, blocks > 1 || limit - at < 8);
      size_t length = strlen(chunk->fault);
      if (limit == start)
        snprintf(chunk->fault + length, sizeof chunk->fault - length,
                 "; there is none at all, which is how stock's continuous mode "
                 "leaves a PGO profile");
      return false;
    }
    if (!is_value_block(reader, at, end))
      return reject(chunk, section,
                    "has value data at byte %" PRIu64 " that cannot be decoded",
                    at);
    at = end;
  }
  if (!profile->label.magic)
    profile->length = at - profile->offset;
  else if (skip_bytes(reader, at, limit, 0) < limit)
    return reject(chunk, section,
                  "has stray bytes after its value data, at byte %" PRIu64,
                  skip_bytes(reader, at, limit, 0));
  return true;
}
