#include "call_sites.h"

#include "encoding.h"
#include "note.h"

enum { DEPARTURE_MASK = 3, HAS_HANDLER = 4, HAS_POINTER_CALL = 8 };
enum { CALLEE_SIZE = 4 };

void ep_append_call_sites(struct ep_mapping *mapping,
                          const struct ep_call_sites *sites) {
  ep_bytes *out = &mapping->trailer;
  ep_write_count(out, sites->caught);
  ep_write_leb128(out, sites->list.count);
  for (size_t i = 0; i < sites->list.count; ++i) {
    const struct ep_call_site *it = &sites->list.items[i];
    ep_write_leb128(out, it->source);
    ep_write_leb128(out, it->line);
    ep_write_leb128(out, it->departure | it->has_handler * HAS_HANDLER |
                             it->has_pointer_call * HAS_POINTER_CALL);
    ep_write_count(out, it->begun);
    ep_write_count(out, it->finished);
    ep_write_leb128(out, it->callees.count);
    for (size_t j = 0; j < it->callees.count * CALLEE_SIZE; ++j)
      EP_APPEND(*out, (uint8_t)(it->callees.items[j / CALLEE_SIZE] >>
                                j % CALLEE_SIZE * 8));
  }
}

static struct ep_call_site read_site(struct ep_reader *reader) {
  struct ep_call_site site = {.source = ep_read_field(reader)};
  site.line = ep_read_field(reader);
  uint32_t flags = ep_read_field(reader);
  site.departure = flags & DEPARTURE_MASK;
  site.has_handler = flags & HAS_HANDLER;
  site.has_pointer_call = flags & HAS_POINTER_CALL;
  site.begun = ep_read_count(reader);
  site.finished = ep_read_count(reader);
  uint32_t count = ep_read_field(reader);
  if (count > (reader->end - reader->at) / CALLEE_SIZE)
    count = ep_refuse(reader, "it is cut short");
  for (; count; --count) {
    uint32_t callee = 0;
    for (unsigned i = 0; i < CALLEE_SIZE; ++i)
      callee |= (uint32_t)*reader->at++ << i * 8;
    EP_APPEND(site.callees, callee);
  }
  return site;
}

bool ep_read_call_sites(const struct ep_mapping *mapping,
                        struct ep_call_sites *sites) {
  *sites = (struct ep_call_sites){0};
  if (ep_note_of(mapping) == EP_NO_NOTE)
    return false;
  const uint8_t *trailer = mapping->trailer.items;
  struct ep_reader reader = {
      trailer + EP_NOTE_SIZE, trailer + mapping->trailer.count,
      .expressions = (uint32_t)mapping->expressions.count};
  ep_read_field(&reader); // The note's number of counters.
  sites->caught = ep_read_count(&reader);
  for (uint32_t left = ep_read_field(&reader); left && !reader.fault; --left)
    EP_APPEND(sites->list, read_site(&reader));
  if (reader.fault)
    ep_free_call_sites(sites);
  return !reader.fault;
}

void ep_free_call_sites(struct ep_call_sites *sites) {
  for (size_t i = 0; i < sites->list.count; ++i)
    free(sites->list.items[i].callees.items);
  free(sites->list.items);
  *sites = (struct ep_call_sites){0};
}
