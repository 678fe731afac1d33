// Reads everprof.ini, whose keys are the names of options.

#ifndef EVERPROF_CONFIG_H
#define EVERPROF_CONFIG_H

#include "../tool.h"

#include <stdint.h>

#define CONFIG_NAME "everprof.ini"

/// One use of an option.
struct setting {
  const char *name, *value;
  /// What a message calls it, such as "--html" or "everprof.ini:3: html".
  const char *origin;
  const char
      *folder;   ///< That relative paths start from: empty, or with a slash.
  uint32_t line; ///< 0 on the command line.
};

typedef LIST(struct setting) settings;

/// Fails if the file cannot be read, or a line makes no sense.
settings read_config(const char *path);

#endif
