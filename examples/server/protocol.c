#include "server.h"

#include <stdio.h>
#include <stdlib.h>

void protocol_answer(const char *request, char *answer, size_t capacity) {
  char *program;
  unsigned long rounds = strtoul(request, &program, 10);
  if (program == request)
    snprintf(answer, capacity, "error: expected a number of rounds");
  else
    snprintf(answer, capacity, "%lu", machine_run(program, rounds));
}
