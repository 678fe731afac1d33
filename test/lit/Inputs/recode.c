// recode < SECTION: checks that decoding and then encoding gives back each
// mapping in a __llvm_covfun section, and counts the regions of each kind.

#include "mapping/mapping.h"
#include "mapping/records.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *const kind_names[] = {
    "code", "expansion", "skipped", "gap", "branch", "decision", "condition"};
static size_t regions_of_kind[sizeof kind_names / sizeof *kind_names];

/// Returns null, or what is wrong.
static const char *recode(struct ep_function_record record) {
  struct ep_mapping mapping;
  const char *fault =
      ep_decode_mapping(record.mapping, record.mapping_size, &mapping);
  ep_bytes again = fault ? (ep_bytes){0} : ep_encode_mapping(&mapping);
  if (!fault && (again.count != record.mapping_size ||
                 memcmp(again.items, record.mapping, again.count) != 0))
    fault = "it is encoded differently";
  // The trailer would hide a field that the decoder does not know.
  if (!fault && mapping.trailer.count)
    fault = "bytes are left over";
  for (size_t i = 0; !fault && i < mapping.regions.count; ++i)
    ++regions_of_kind[mapping.regions.items[i].kind];
  free(again.items);
  ep_free_mapping(&mapping);
  return fault;
}

int main(void) {
  ep_bytes section = {0};
  for (int byte; (byte = getchar()) != EOF;)
    EP_APPEND(section, (uint8_t)byte);

  struct ep_record_reader reader = {.bytes = section.items,
                                    .size = section.count};
  struct ep_function_record record = {0};
  const char *fault = NULL;
  while (!fault && ep_next_function_record(&reader, &record))
    fault = recode(record);
  free(section.items);
  if (fault || reader.fault) {
    fprintf(stderr, "recode: at the name hash %" PRIX64 ": %s\n",
            record.name_hash, fault ? fault : reader.fault);
    return 1;
  }
  for (size_t i = 0; i < sizeof kind_names / sizeof *kind_names; ++i)
    if (regions_of_kind[i])
      printf("%s: %zu\n", kind_names[i], regions_of_kind[i]);
  return 0;
}
