// A report, from profiles to outputs. Each step has a file of its own:
//
//   collect.c   reads the profiles, and sums each module's counts
//   locate.c    finds each module's binary
//   profdata.c  has llvm-profdata merge, if that is asked for
//   fill.c      lays the counts against the binaries, which gives the model
//   report.c    does all that, and hands the model to the formats

#ifndef EVERPROF_REPORT_H
#define EVERPROF_REPORT_H

#include "../binary/identity.h"
#include "../coverage/model.h"
#include "../installation.h"
#include "../profile/counts.h"
#include "../profile/modules.h"
#include "options.h"

/// A file of profiles.
struct input {
  const char *path;
  LIST(uint32_t) modules; ///< Indexes of those of its whole profiles, in order.
  /// It is not damaged, mixed or being written to, so LLVM can read it as it
  /// is.
  bool is_plain;
};

/// What is known of a module besides its identity.
struct recording {
  struct counts counts; ///< Empty for PGO, and if it is correlated.
  const char *binary;   ///< Null if it has not been found.
  bool is_outdated;     ///< Another build for coverage is in its place.
};

struct report {
  struct report_options options;
  struct installation installation;
  LIST(struct input) inputs; ///< Only those with a whole profile.
  struct modules modules;
  LIST(struct recording) recordings; ///< One for each module.
  strings unrun;      ///< The binaries from --object that no profile is of.
  bool is_coverage;   ///< As opposed to PGO.
  bool is_incomplete; ///< Something has been named, and left out.
};

/// Names what is left out of the report.
#define LEAVE_OUT(report, ...)                                                 \
  ((report)->is_incomplete = true, warn(__VA_ARGS__))

static inline bool is_pgo(const struct module *module) {
  return module->version & EP_KIND_IR;
}

// The steps, in order.
void collect_profiles(struct report *report, strings paths);
void locate_binaries(struct report *report);
/// Fails if no profile is left to merge.
bool write_profdata(struct report *report);
void fill_model(struct report *report, struct model *model);

/// Does them all, for files and folders. Returns the exit status.
int make_report(struct report_options options, char **places);

/// The whole profiles that one reading of a file has found.
struct reading {
  LIST(struct piece) whole;
  const char *fault; ///< The first.
  bool is_plain, is_live;
};

/// Opens and divides a file, even while it is being written. Returns null, or
/// why it cannot be opened. Otherwise the caller closes the reader, and frees
/// the list.
const char *read_profiles(const char *path, struct reader *reader,
                          struct reading *reading);

/// A correlated module's profiles have no records, and it takes llvm-profdata
/// to supply them. This returns its text format, or null after a message.
const char *correlate(struct report *report, const struct module *module);

#endif
