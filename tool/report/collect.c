// Sorts profiles into batches, and learns their modules. A file that is
// damaged, mixed or being written to is not given to llvm-profdata; a copy of
// its whole profiles is.

#include "report.h"

#include "../output.h"
#include "../scratch.h"

#include <stdlib.h>
#include <unistd.h>

enum { LIVE_ATTEMPTS = 5, LIVE_PAUSE_MICROSECONDS = 20000 };

/// What one reading of a file has found.
struct reading {
  LIST(struct piece) whole;
  const char *fault; ///< The first.
  bool is_plain;     ///< It can be merged as it is.
  bool is_live;
};

static void read_file(struct reader *reader, struct reading *reading) {
  free(reading->whole.items);
  *reading = (struct reading){.is_plain = true};
  struct pieces pieces = {.reader = reader};
  for (struct piece piece; next_piece(&pieces, &piece);) {
    if (*piece.fault && !reading->fault)
      reading->fault = describe_fault(&piece);
    if (*piece.fault || is_cover(&piece)) {
      reading->is_plain = false;
      continue;
    }
    APPEND(reading->whole, piece);
    reading->is_live |= is_live(reader, &piece.profile);
    reading->is_plain &= !reading->is_live && piece.profile.offset % 8 == 0 &&
                         piece.profile.header.version ==
                             reading->whole.items->profile.header.version;
  }
}

static struct batch *batch_for(struct report *report,
                               const struct module *module) {
  const struct module *correlated = module->is_correlated ? module : NULL;
  for (size_t i = 0; i < report->batches.count; ++i) {
    struct batch *batch = &report->batches.items[i];
    if (batch->version == module->version && batch->correlated == correlated)
      return batch;
  }
  APPEND(report->batches,
         (struct batch){.version = module->version, .correlated = correlated});
  return &report->batches.items[report->batches.count - 1];
}

static void add_profiles(struct report *report, struct reader *reader,
                         const struct reading *reading, const char *path) {
  // Each run of profiles for one batch becomes one input.
  struct output_file copy = {0};
  uint64_t size = 0;
  for (size_t i = 0, previous = SIZE_MAX; i < reading->whole.count; ++i) {
    const struct piece *piece = &reading->whole.items[i];
    struct batch *batch = batch_for(
        report, module_of(&report->modules, reader, &piece->profile, path));
    size_t index = (size_t)(batch - report->batches.items);
    if (index != previous && (!i || !reading->is_plain)) {
      if (copy.stream)
        commit_output(&copy);
      const char *link =
          reading->is_plain ? scratch_link(path) : scratch_path();
      if (!reading->is_plain)
        copy = create_output(link);
      size = 0;
      APPEND(batch->links, link);
      APPEND(batch->paths, path);
    }
    if (copy.stream)
      copy_piece(reader, piece, copy.stream, &size);
    previous = index;
  }
  if (copy.stream)
    commit_output(&copy);
}

static void collect_file(struct report *report, const char *path) {
  static struct reader reader;
  struct reading reading = {0};
  // A reading that overlaps the addition of a lane can seem to find a fault.
  for (int attempt = 1; !open_reader(&reader, path); ++attempt) {
    read_file(&reader, &reading);
    bool is_final =
        !reading.fault || !reading.is_live || attempt == LIVE_ATTEMPTS;
    if (is_final)
      add_profiles(report, &reader, &reading, path);
    close_reader(&reader);
    if (is_final)
      break;
    usleep(LIVE_PAUSE_MICROSECONDS);
  }

  size_t count = reading.whole.count;
  report->files_used += count != 0;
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

void collect_profiles(struct report *report, strings paths) {
  for (size_t i = 0; i < paths.count; ++i) {
    show_progress("Reading profiles", i, paths.count);
    collect_file(report, paths.items[i]);
  }
  for (size_t i = 0; i < report->batches.count; ++i)
    report->is_coverage |= !(report->batches.items[i].version & EP_KIND_IR);
}
