#include "records.h"

enum { HEADER_SIZE = 28, ALIGNMENT = 8 };

static uint64_t little_endian(const uint8_t *bytes, size_t size) {
  uint64_t number = 0;
  while (size--)
    number = number << 8 | bytes[size];
  return number;
}

/// A linker may leave more zeros, and no name has the hash 0.
static bool is_at_padding(const struct ep_record_reader *reader) {
  size_t left = reader->size - reader->offset;
  return !little_endian(reader->bytes + reader->offset,
                        left < ALIGNMENT ? left : ALIGNMENT);
}

bool ep_next_function_record(struct ep_record_reader *reader,
                             struct ep_function_record *record) {
  while (reader->offset < reader->size && is_at_padding(reader))
    reader->offset += ALIGNMENT;
  if (reader->offset >= reader->size)
    return false;

  const uint8_t *header = reader->bytes + reader->offset;
  size_t left = reader->size - reader->offset;
  if (left < HEADER_SIZE || little_endian(header + 8, 4) > left - HEADER_SIZE) {
    reader->fault = "a function's coverage record is cut short";
    return false;
  }
  *record = (struct ep_function_record){
      .name_hash = little_endian(header, 8),
      .mapping_size = (uint32_t)little_endian(header + 8, 4),
      .function_hash = little_endian(header + 12, 8),
      .file_names_hash = little_endian(header + 20, 8),
      .mapping = header + HEADER_SIZE,
  };
  size_t size = HEADER_SIZE + (size_t)record->mapping_size;
  reader->offset += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return true;
}
