#include "records.h"

enum { HEADER_SIZE = 28, ALIGNMENT = 8 };

static uint64_t little_endian(const uint8_t *bytes, size_t size) {
  uint64_t number = 0;
  while (size--)
    number = number << 8 | bytes[size];
  return number;
}

/// A linker may leave more zeros, and no name has the hash 0.
static bool is_at_padding(const struct ep_record_reader *self) {
  size_t left = self->size - self->offset;
  return !little_endian(self->bytes + self->offset,
                        left < ALIGNMENT ? left : ALIGNMENT);
}

bool ep_next_function_record(struct ep_record_reader *self,
                             struct ep_function_record *record) {
  while (self->offset < self->size && is_at_padding(self))
    self->offset += ALIGNMENT;
  if (self->offset >= self->size)
    return false;

  const uint8_t *header = self->bytes + self->offset;
  size_t left = self->size - self->offset;
  if (left < HEADER_SIZE || little_endian(header + 8, 4) > left - HEADER_SIZE) {
    self->fault = "a function's coverage record is cut short";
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
  self->offset += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return true;
}
