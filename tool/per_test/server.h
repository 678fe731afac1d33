// The process that answers everprof_begin_test and everprof_end_test while
// `everprof run` runs its command. Whatever goes wrong with it, the command
// goes on.

#ifndef EVERPROF_PER_TEST_SERVER_H
#define EVERPROF_PER_TEST_SERVER_H

#include "families.h"

struct server {
  pid_t pid;
  int stopper; ///< It stops when this is closed.
};

/// Also names it in the environment.
struct server start_server(struct run_place run);

enum server_outcome { HAD_TESTS, HAD_NO_TEST = 10, SERVER_FAILED };

enum server_outcome stop_server(struct server server);

#endif
