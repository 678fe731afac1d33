#include "profdata.h"

#include <string.h>

bool ep_is_for_branches(const char *name, size_t length) {
  return memmem(name, length, EP_BRANCHES_SUFFIX,
                sizeof EP_BRANCHES_SUFFIX - 1);
}

/// The bytes that are still to be read. After a read past the end, `at` is
/// null.
struct reader {
  const uint8_t *at, *end;
};

static const uint8_t *take(struct reader *self, uint64_t count, size_t size) {
  const uint8_t *taken = self->at;
  if (!taken || count > (uint64_t)(self->end - taken) / size)
    return self->at = NULL;
  self->at += count * size;
  return taken;
}

/// Reads a little-endian number of up to 8 bytes.
static uint64_t take_number(struct reader *self, size_t size) {
  uint64_t number = 0;
  const uint8_t *bytes = take(self, 1, size);
  if (bytes)
    memcpy(&number, bytes, size);
  return number;
}

static struct reader reader_at(const struct ep_profdata *profile,
                               uint64_t offset) {
  struct reader reader = {profile->start, profile->end};
  take(&reader, offset, 1);
  return reader;
}

bool ep_open_profdata(const uint8_t *bytes, size_t size,
                      struct ep_profdata *profile) {
  static const char magic[] = "\xfflprofi\x81";
  if (size < 8 || memcmp(bytes, magic, 8) != 0)
    return false;
  *profile = (struct ep_profdata){.start = bytes, .end = bytes + size};
  struct reader header = reader_at(profile, 8);
  profile->version = take_number(&header, 8);
  take(&header, 2, 8); // An unused word, and the kind of hash.
  struct reader table = reader_at(profile, take_number(&header, 8));
  profile->bucket_count = take_number(&table, 8);
  take(&table, 1, 8); // The number of entries.
  profile->buckets = take(&table, profile->bucket_count, 8);
  return header.at && profile->buckets && profile->bucket_count;
}

static void enter_bucket(const struct ep_profdata *profile,
                         struct ep_profdata_cursor *cursor) {
  struct reader slot = {profile->buckets + 8 * cursor->next_bucket++,
                        profile->end};
  uint64_t offset = take_number(&slot, 8);
  struct reader bucket = reader_at(profile, offset);
  cursor->left_in_bucket = offset ? take_number(&bucket, 2) : 0;
  cursor->at = bucket.at;
}

static bool next_in_bucket(const struct ep_profdata *profile,
                           struct ep_profdata_cursor *cursor,
                           struct ep_profdata_entry *entry) {
  if (!cursor->left_in_bucket)
    return false;
  --cursor->left_in_bucket;
  struct reader reader = {cursor->at, profile->end};
  entry->name_hash = take_number(&reader, 8);
  entry->name_length = take_number(&reader, 8);
  uint64_t size = take_number(&reader, 8);
  entry->name = (const char *)take(&reader, entry->name_length, 1);
  entry->records = take(&reader, size, 1);
  return (cursor->at = entry->records_end = reader.at);
}

bool ep_next_entry(const struct ep_profdata *profile,
                   struct ep_profdata_cursor *cursor,
                   struct ep_profdata_entry *entry) {
  while (!next_in_bucket(profile, cursor, entry)) {
    if (cursor->next_bucket == profile->bucket_count)
      return false;
    enter_bucket(profile, cursor);
  }
  return true;
}

bool ep_find_entry(const struct ep_profdata *profile, uint64_t name_hash,
                   struct ep_profdata_entry *entry) {
  struct ep_profdata_cursor cursor = {.next_bucket =
                                          name_hash % profile->bucket_count};
  enter_bucket(profile, &cursor);
  while (next_in_bucket(profile, &cursor, entry))
    if (entry->name_hash == name_hash)
      return true;
  return false;
}

bool ep_take_record(const struct ep_profdata *profile,
                    struct ep_profdata_entry *entry,
                    struct ep_profdata_record *record) {
  enum { FIRST_WITH_BITMAPS = 11 };
  struct reader reader = {entry->records, entry->records_end};
  record->hash = take_number(&reader, 8);
  record->counter_count = take_number(&reader, 8);
  record->counts = take(&reader, record->counter_count, 8);
  if ((uint32_t)profile->version >= FIRST_WITH_BITMAPS)
    take(&reader, take_number(&reader, 8), 8);
  // The size of the value profile includes its own four bytes.
  take(&reader, take_number(&reader, 4) - 4, 1);
  return (entry->records = reader.at);
}

uint64_t ep_count_in(const struct ep_profdata_record *record, size_t index) {
  uint64_t count;
  memcpy(&count, record->counts + 8 * index, 8);
  return count;
}
