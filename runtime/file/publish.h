// Creates or replaces a file so that no one sees it half written, and so that
// a kill leaves nothing behind that would pile up.

#ifndef EVERPROF_PUBLISH_H
#define EVERPROF_PUBLISH_H

#include "../os/os.h"

enum { EP_DEFAULT_FOLDER_MODE = 0755 };

struct ep_publisher {
  unsigned folder_mode;
  char scratch[EP_PATH_MAX];
};

/// Writes the contents of a new file. It may be called twice.
struct ep_filler {
  ep_error (*fill)(struct ep_filler *filler, struct ep_file *file);
};

/// Makes every missing folder above the file `path`.
EP_PRIVATE ep_error ep_make_folders(struct ep_publisher *publisher,
                                    const char *path);

/// Both leave `file` open on success. `path` must not be a symbolic link.
///
/// ep_publish_new returns EP_EXISTS if the name is taken. Where the file system
/// has no unnamed files, it creates an empty one and returns EP_UNSTABLE.
EP_PRIVATE ep_error ep_publish_new(struct ep_publisher *publisher,
                                   const char *path, struct ep_filler *filler,
                                   struct ep_file *file);
/// Two calls for the same path must not overlap.
EP_PRIVATE ep_error ep_publish_over(struct ep_publisher *publisher,
                                    const char *path, struct ep_filler *filler,
                                    struct ep_file *file);

/// Waits until both the file and its name are on stable storage.
EP_PRIVATE ep_error ep_publish_durably(struct ep_publisher *publisher,
                                       const char *path);

#endif
