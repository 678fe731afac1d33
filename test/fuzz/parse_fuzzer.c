// libFuzzer target for everything that reads bytes which the runtime has not
// just written: the parser, the index of a file, and merge_from_buffer.

#include "file/index.h"
#include "profile/counts.h"
#include "profile/import.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void require(bool condition) {
  if (!condition)
    abort();
}

/// Imports a profile into a module with the same records, which is the only
/// kind that would take it.
static void import_into_twin(const struct ep_profile *profile,
                             const uint8_t *bytes) {
  const struct ep_header *header = &profile->header;
  if (ep_raw_version(header->version) != EP_RAW_VERSION)
    return;
  uint8_t *records = (uint8_t *)bytes + profile->layout.records;
  uintptr_t base = (uintptr_t)records;
  struct ep_image image = {
      .sections.records = {records, header->num_records * EP_RECORD.size},
      .sections.counters = {(uint8_t *)(base + header->counters_delta),
                            header->num_counters *
                                ep_counter_size(header->version)},
      .sections.bitmap = {(uint8_t *)(base + header->bitmap_delta),
                          header->bitmap_size},
      .path = "",
      .version = header->version,
      .call_slots = 8,
      .page = 8,
  };
  if (!ep_image_measure(&image) && image.counts_size &&
      image.counts_size <= 1 << 20) {
    uint8_t *counts = calloc(image.counts_size, 1),
            *sum = calloc(image.counts_size, 1);
    if (ep_import(&image, profile, 0, bytes, counts))
      ep_transfer(&image, (struct ep_transfer){EP_COPY, sum, counts, NULL});
    free(counts);
    free(sum);
  }
  ep_image_free(&image);
}

static ep_error parse_memory(const uint8_t *bytes, size_t size) {
  struct ep_source source = ep_memory_source(bytes, size);
  struct ep_profile profile;
  for (uint64_t at = 0;; at = profile.offset + profile.length) {
    EP_TRY(ep_parse_next(&source, at, &profile));
    require(profile.offset >= at && profile.length &&
            profile.offset + profile.length <= size);
    import_into_twin(&profile, bytes + profile.offset);
  }
}

static ep_error index_file(const uint8_t *bytes, size_t size) {
  static struct ep_index index;
  struct ep_file file = {.handle = memfd_create("profile", 0),
                         .second_handle = -1,
                         .size_limit = size};
  require(!ep_os_write(&file, 0, bytes, size));
  ep_error error = ep_index_update(&index, &file);
  require(!error || error == EP_DAMAGED || error == EP_FOREIGN);
  require(index.end <= size);

  // Clearing placeholders must leave a file that reads the same.
  uint64_t end = index.end;
  ep_index_free(&index);
  require(error || (!ep_index_update(&index, &file) && index.end == end));
  ep_index_free(&index);
  ep_os_close(&file);
  return error;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  ep_error in_memory = parse_memory(bytes, size);
  require(index_file(bytes, size) || in_memory == EP_MISSING);
  return 0;
}
