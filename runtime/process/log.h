// Messages to the user: one line each, and each kind only once.

#ifndef EVERPROF_LOG_H
#define EVERPROF_LOG_H

#include "../os/os.h"

struct ep_log {
  bool silent;
  /// The topics already raised, here or by a relative forked from here.
  uint64_t *said;
  char path[EP_PATH_MAX]; ///< Empty for standard error.
  char line[3 * EP_PATH_MAX];
};

/// Reads EVERPROF_LOG. A relative path starts from `folder`.
EP_PRIVATE void ep_log_open(struct ep_log *log, const char *folder);
EP_PRIVATE void ep_log_close(struct ep_log *log);

struct ep_message {
  const char *module;
  /// Messages with the same format, error and subject are the same kind. So
  /// 200 modules that meet one unwritable folder make one line.
  const char *subject;
  ep_error error; ///< If not EP_OK, its cause and remedy end the line.
};

EP_PRIVATE EP_PRINTF(3) void ep_say(struct ep_log *log,
                                    struct ep_message message,
                                    const char *format, ...);

#endif
