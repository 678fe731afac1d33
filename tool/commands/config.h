// Reads everprof.ini, whose keys are the names of options.

#ifndef EVERPROF_COMMANDS_CONFIG_H
#define EVERPROF_COMMANDS_CONFIG_H

#include "options.h"

#define CONFIG_NAME "everprof.ini"

/// Fails if the file cannot be read, or a line makes no sense.
settings read_config(const char *path);

#endif
