// What `run` shows of `where`.

#ifndef EVERPROF_COMMANDS_WHERE_H
#define EVERPROF_COMMANDS_WHERE_H

#include "profile/finding.h"
#include "report/request.h"

/// On standard error, if there are any.
void show_first_calls(struct request request, struct recorded recorded);

#endif
