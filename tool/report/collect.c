// Reads each profile once: checks it, learns its module, and adds its counts to
// that module's.

#include "report.h"

#include "../output.h"
#include "../profile/lanes.h"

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

static void add_profiles(struct report *report, struct reader *reader,
                         const struct reading *reading, const char *path) {
  struct input input = {.path = path, .is_plain = reading->is_plain};
  for (size_t i = 0; i < reading->whole.count; ++i) {
    const struct ep_profile *profile = &reading->whole.items[i].profile;
    const struct module *module =
        module_of(&report->modules, reader, profile, path);
    if (module->index == report->recordings.count)
      APPEND(report->recordings, (struct recording){0});
    APPEND(input.modules, (uint32_t)module->index);
    if (is_pgo(module))
      continue;
    report->is_coverage = true;
    add_profile_counts(&report->recordings.items[module->index].counts, reader,
                       profile);
  }
  if (input.modules.count)
    APPEND(report->inputs, input);
}

static void collect_file(struct report *report, const char *path) {
  static struct reader reader;
  struct reading reading;
  if (!read_profiles(path, &reader, &reading)) {
    add_profiles(report, &reader, &reading, path);
    close_reader(&reader);
  }
  size_t count = reading.whole.count;
  if (reader.error)
    LEAVE_OUT(report, "cannot read '%s': %s; it is left out", path,
              reader.error);
  else if (reading.fault)
    LEAVE_OUT(report, "%s: %s; %s", path, reading.fault,
              count ? format("only its %zu whole profile%s will count", count,
                             plural(count))
                    : "it is left out");
  free(reading.whole.items);
}

static void leave_out_pgo(struct report *report) {
  const char *first = NULL;
  size_t count = 0;
  for (size_t i = 0; i < report->modules.list.count; ++i)
    if (is_pgo(report->modules.list.items[i]) && !count++)
      first = report->modules.list.items[i]->first_profile;
  if (count)
    LEAVE_OUT(report,
              "the PGO profiles of %zu module%s, as in '%s', cannot be merged "
              "with coverage, and are left out; keep the two apart",
              count, plural(count), first);
}

void collect_profiles(struct report *report, strings paths) {
  report->modules.go_by_path = true;
  for (size_t i = 0; i < paths.count; ++i) {
    show_progress("Reading profiles", i, paths.count);
    collect_file(report, paths.items[i]);
  }
  if (report->is_coverage)
    leave_out_pgo(report);
}
