#include "reading.h"

#include "lanes.h"

#include <stdlib.h>
#include <unistd.h>

enum { LIVE_ATTEMPTS = 5, LIVE_PAUSE_MICROSECONDS = 20000 };

static struct reading divide(struct reader *reader) {
  struct reading reading = {.is_plain = true};
  struct pieces pieces = {.reader = reader};
  for (struct piece piece; next_piece(&pieces, &piece);) {
    if (*piece.fault && !reading.fault)
      reading.fault = describe_fault(&piece);
    if (*piece.fault || is_placeholder(&piece)) {
      reading.is_plain = false;
      continue;
    }
    APPEND(reading.whole, piece);
    reading.is_live |= is_live(reader, &piece.profile);
    reading.is_plain &= !reading.is_live && piece.profile.offset % 8 == 0 &&
                        piece.profile.header.version ==
                            reading.whole.items->profile.header.version;
  }
  return reading;
}

const char *read_profiles(const char *path, struct reader *reader,
                          struct reading *reading) {
  // A reading that overlaps the addition of a lane can seem to find a fault.
  for (int attempt = 1; !open_reader(reader, path); ++attempt) {
    *reading = divide(reader);
    if (!reading->fault || !reading->is_live || attempt == LIVE_ATTEMPTS)
      return NULL;
    free(reading->whole.items);
    close_reader(reader);
    usleep(LIVE_PAUSE_MICROSECONDS);
  }
  *reading = (struct reading){0};
  return reader->error;
}
