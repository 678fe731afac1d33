// The list from which `everprof where` tells the calls that were begun and
// never finished. It follows the note in a measured function's mapping; see
// note.h. Every number is an unsigned LEB128, and a count is as in encoding.h.
//
//   list = the count of exceptions caught, N, N sites
//   site = source, line, flags, begun, finished, N, N callees of 4 bytes each

#ifndef EVERPROF_MAPPING_CALL_SITES_H
#define EVERPROF_MAPPING_CALL_SITES_H

#include "mapping.h"

/// How a call leaves its callers behind, if it does. These numbers are stored.
enum ep_departure {
  EP_STAYS,
  EP_THROWS,
  EP_JUMPS, ///< As longjmp does.
  EP_EXITS, ///< It ends the thread or the program, in good order.
};

/// All the calls of one line that have the same departure.
struct ep_call_site {
  uint32_t source; ///< An index into the file names of the translation unit.
  uint32_t line;
  enum ep_departure departure;
  bool has_handler; ///< An exception from here may be caught in the function.
  bool has_pointer_call; ///< Through a pointer, or to a virtual function.
  struct ep_count begun, finished;
  EP_LIST(uint32_t) callees; ///< The lower halves of their names' hashes.
};

struct ep_call_sites {
  struct ep_count caught; ///< How often the function has entered a handler.
  EP_LIST(struct ep_call_site) list;
};

/// Adds the list to a mapping that has just been given its note.
void ep_append_call_sites(struct ep_mapping *mapping,
                          const struct ep_call_sites *sites);

/// Returns false, with no sites, if the mapping has no list or a damaged one.
bool ep_read_call_sites(const struct ep_mapping *mapping,
                        struct ep_call_sites *sites);

void ep_free_call_sites(struct ep_call_sites *sites);

#endif
