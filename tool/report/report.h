// A report, from profiles to outputs. Each step has a file of its own:
//
//   inputs.c    finds the files, and takes them through the next three
//   collect.c   reads the profiles, and sums each module's counts
//   locate.c    finds each module's binary
//   shards.c    decides what counts of the saved reports
//   profdata.c  has llvm-profdata merge, if that is asked for
//   fill.c      lays the counts against the binaries, which gives the model
//   report.c    does all that, and hands the model to the formats

#ifndef EVERPROF_REPORT_H
#define EVERPROF_REPORT_H

#include "../binary/identity.h"
#include "../coverage/model.h"
#include "../installation.h"
#include "../profile/folded.h"
#include "../profile/places.h"
#include "../saved/saver.h"
#include "../saved/shard.h"
#include "options.h"

/// A file of profiles.
struct input {
  const char *path;
  LIST(uint32_t) modules; ///< Indexes of those of its whole profiles, in order.
  /// As in a reading.
  bool is_plain;
};

/// What is known of a module besides its identity.
struct recording {
  struct counts counts; ///< Empty for PGO, and if it is correlated.
  struct counts folded; ///< For --profdata, those that no raw profile has.
  bool lacks_tests;     ///< That has been said.
  const char *binary;   ///< Null if it has not been found.
  bool is_outdated;     ///< Another build for coverage is in its place.
};

struct report {
  struct report_options options;
  struct installation installation;
  LIST(struct input) inputs; ///< Only those with a whole profile.
  struct modules modules;
  LIST(struct recording) recordings; ///< One for each module.
  strings unrun; ///< The binaries from --object that no profile is of.
  LIST(struct shard *) shards;
  struct saver *saver; ///< Null without --save.
  bool has_binaries;   ///< Some are to be read, whether they have run or not.
  bool wants_tests;    ///< Each line is to have the tests that ran it.
  bool is_coverage;    ///< As opposed to PGO.
  bool is_incomplete;  ///< Something has been named, and left out.
};

/// Names what is left out of the report.
#define LEAVE_OUT(report, ...)                                                 \
  ((report)->is_incomplete = true, warn(__VA_ARGS__))

// The steps, in order.
void collect_profiles(struct report *report, struct recorded found);
void locate_binaries(struct report *report);
void collect_shards(struct report *report, strings paths);
/// Fails if no profile is left to merge.
bool write_profdata(struct report *report);
void fill_model(struct report *report, struct model *model);

/// Collects and locates what is in these files and folders, or if there are
/// none in the usual place. Fails after a message.
bool read_inputs(struct report *report, char **places);
/// Fills and finishes the model.
void make_model(struct report *report, struct model *model);

/// Does all that, and writes the outputs. Returns the exit status.
int make_report(struct report_options options, char **places);

/// Whether a source on disk has the text that was measured, as far as can be
/// told. If there is doubt, this says so, though of an edit only once.
bool check_version(const struct model *model, const struct source *source);

/// A correlated module's profiles have no records, and it takes llvm-profdata
/// to supply them. This returns its text format, or null after a message.
const char *correlate(struct report *report, const struct module *module);

#endif
