// Why an operation failed, in terms that do not depend on the OS.

#ifndef EVERPROF_ERROR_H
#define EVERPROF_ERROR_H

#include "base.h"
#include "text.h"

/// One of the values below, or EP_SYSTEM plus the OS's own error number.
typedef int ep_error;

enum {
  EP_OK,
  EP_MISSING,
  EP_EXISTS,
  EP_DENIED,
  EP_NOT_FOLDER,
  EP_IS_FOLDER,
  EP_BAD_NAME,
  EP_NO_SPACE,
  EP_TOO_BIG,
  EP_NO_FDS,
  EP_NO_MEMORY,
  EP_NO_READER,
  EP_IO,
  EP_BUSY,      ///< Someone else holds the lock.
  EP_UNSTABLE,  ///< The file was replaced at every attempt to use it.
  EP_DAMAGED,   ///< The bytes are not a sequence of whole profiles.
  EP_FOREIGN,   ///< The file holds profiles that ours cannot join.
  EP_NO_MAP,    ///< The file can be written, but not mapped.
  EP_NO_LOCKS,  ///< The file can be written, but not locked.
  EP_STREAM,    ///< A pipe or device, which can only be written in sequence.
  EP_NULL,      ///< The null device: the user wants no profile.
  EP_READ_ONLY, ///< The file is there, but this user may not write to it.
  EP_SYSTEM = 1000
};

/// For messages that have no ep_error to explain.
#define EP_OUT_OF_MEMORY                                                       \
  "out of memory; raise the limit" EP_LIMIT_HINT("ulimit -v")

/// Returns from the calling function if `call` fails.
#define EP_TRY(call)                                                           \
  do {                                                                         \
    ep_error ep_tried = (call);                                                \
    if (ep_tried)                                                              \
      return ep_tried;                                                         \
  } while (0)

EP_PRIVATE const char *ep_cause(ep_error error);

/// Appends "cause; remedy".
EP_PRIVATE void ep_explain(struct ep_text *text, ep_error error);

#endif
