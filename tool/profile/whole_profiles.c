#include "whole_profiles.h"

#include "lanes.h"
#include "support/terminal.h"

#include <stdlib.h>
#include <unistd.h>

enum { LIVE_ATTEMPTS = 5, LIVE_PAUSE_MICROSECONDS = 20000 };

static struct whole_profiles divide(struct reader *reader) {
  struct whole_profiles reading = {.is_plain = true};
  struct chunks chunks = {.reader = reader};
  for (struct chunk chunk; next_chunk(&chunks, &chunk);) {
    if (*chunk.fault && !reading.fault)
      reading.fault = describe_fault(&chunk);
    if (*chunk.fault || is_placeholder(&chunk)) {
      reading.is_plain = false;
      continue;
    }
    EP_APPEND(reading.whole, chunk);
    reading.is_live |= is_live(reader, &chunk.profile);
    reading.is_plain &= !reading.is_live && chunk.profile.offset % 8 == 0 &&
                        chunk.profile.header.version ==
                            reading.whole.items->profile.header.version;
  }
  return reading;
}

const char *read_profiles(const char *path, struct reader *reader,
                          struct whole_profiles *reading) {
  // A reading that overlaps the addition of a lane can seem to find a fault.
  for (int attempt = 1; !open_reader(reader, path); ++attempt) {
    *reading = divide(reader);
    if (!reading->fault || !reading->is_live || attempt == LIVE_ATTEMPTS)
      return NULL;
    free(reading->whole.items);
    close_reader(reader);
    usleep(LIVE_PAUSE_MICROSECONDS);
  }
  *reading = (struct whole_profiles){0};
  return reader->error;
}

struct whole_profiles visit_profiles(const char *path, profile_visitor *visit,
                                     void *context) {
  static struct reader reader;
  struct whole_profiles reading;
  if (!read_profiles(path, &reader, &reading)) {
    for (size_t i = 0; i < reading.whole.count; ++i)
      visit(context, &reader, &reading.whole.items[i].profile, path);
    close_reader(&reader);
  }
  size_t count = reading.whole.count;
  if (reader.error)
    leave_out("cannot read '%s': %s; it is left out", path, reader.error);
  else if (reading.fault)
    leave_out("%s: %s; %s", path, reading.fault,
              count ? g_strdup_printf("only its %zu whole profile%s will count",
                                      count, plural(count))
                    : "it is left out");
  free(reading.whole.items);
  return (struct whole_profiles){.fault = reading.fault,
                                 .is_live = reading.is_live,
                                 .is_plain = reading.is_plain};
}
