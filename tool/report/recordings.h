// Reads each profile once: checks it, learns its module, and adds its counts to
// that module's.

#ifndef EVERPROF_REPORT_RECORDINGS_H
#define EVERPROF_REPORT_RECORDINGS_H

#include "profile/finding.h"
#include "profile/folded.h"
#include "request.h"

struct profile_file {
  const char *path;
  EP_LIST(uint32_t) modules; ///< Those of its whole profiles, in order.
  bool is_plain;             ///< LLVM can read it as it is.
};

/// What one module has counted.
struct recording {
  struct counts counts; ///< Empty for PGO, and if the module is correlated.
  struct counts folded; ///< For --profdata, the counts that no raw profile has.
  bool lacks_tests;     ///< A message has said so.
};

struct recordings {
  EP_LIST(struct profile_file) files; ///< Only those with a whole profile.
  struct modules modules;
  EP_LIST(struct recording) of_modules;
  bool is_coverage; ///< As opposed to PGO.
};

/// Finds or adds it. The result moves at the next call.
struct recording *recording_of(struct recordings *self,
                               const struct module *module);

struct recordings read_recordings(struct request *request,
                                  struct recorded found);

#endif
