#ifndef SERVER_H
#define SERVER_H

#include <stddef.h>

/// Applies the operators in `program` to a number, `rounds` times over.
unsigned long machine_run(const char *program, unsigned long rounds);

/// Answers a request of the form "ROUNDS PROGRAM".
void protocol_answer(const char *request, char *answer, size_t capacity);

#endif
