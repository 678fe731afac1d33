// Where a process has been told to put its profiles. The environment and the
// working folder are read once, so that modules loaded later agree.

#ifndef EVERPROF_DESTINATION_H
#define EVERPROF_DESTINATION_H

#include "../profile/image.h"
#include "log.h"

struct ep_destination {
  bool named_by_program; ///< The pattern is from the API, which outranks all.
  bool new_run;          ///< No module has claimed a lane yet.
  bool refuses_mapping, verbose;
  unsigned call_slots, max_thread_lanes;
  struct ep_file_id root; ///< The root folder that the paths start from.

  /// A FILE from the program, which outranks the pattern; and, if it can be
  /// opened again, the path and identity of its file.
  void *stdio;
  struct ep_file_id stdio_id;

  char host[256];
  char pattern[EP_PATH_MAX]; ///< Empty: each module has its compiled-in one.
  char folder[EP_PATH_MAX], temporary[EP_PATH_MAX], stdio_path[EP_PATH_MAX];
};

/// Reads a variable. One that is not a whole number gets the usual value, and a
/// message.
EP_PRIVATE unsigned ep_read_number(const char *name, unsigned usual,
                                   unsigned most, struct ep_log *log);

/// Reads the environment, and opens the log.
EP_PRIVATE void ep_destination_init(struct ep_destination *destination,
                                    struct ep_log *log);

/// Takes up a changed LLVM_PROFILE_FILE, unless the program has set a name.
EP_PRIVATE void ep_destination_reread(struct ep_destination *destination);
/// Null means the default name.
EP_PRIVATE void ep_destination_set_name(struct ep_destination *destination,
                                        const char *pattern);
EP_PRIVATE void ep_destination_set_stdio(struct ep_destination *destination,
                                         struct ep_stdio stdio);

/// Whether the FILE is a regular file, and the program has closed it.
EP_PRIVATE bool
ep_destination_is_closed(const struct ep_destination *destination);

/// After chroot, the paths no longer lead to the files.
EP_PRIVATE bool
ep_destination_is_reachable(const struct ep_destination *destination);

/// A module's pattern, and what it expands to.
struct ep_name {
  const char *pattern;
  bool merges;
  bool is_staged; ///< The path is that of a staging file: see staging.h.
  char path[EP_PATH_MAX];
};

/// A malformed pattern is reported, and the default name used instead.
EP_PRIVATE void ep_destination_name(const struct ep_destination *destination,
                                    const struct ep_image *image,
                                    const char *compiled_in, uint32_t pid,
                                    struct ep_log *log, struct ep_name *name);

/// Whether the file `name` is from an earlier run, and so is to be replaced.
EP_PRIVATE bool
ep_destination_replaces(const struct ep_destination *destination,
                        const struct ep_name *name);
/// Notes that this run has a lane in `name`, for the processes that it starts.
EP_PRIVATE ep_error ep_destination_begin_run(struct ep_destination *destination,
                                             const struct ep_name *name);

#endif
