// Answers each line of standard input. Like most servers, it never exits.

#include "server.h"

#include <stdio.h>
#include <unistd.h>

int main(void) {
  for (char request[256], answer[64];;) {
    if (!fgets(request, sizeof request, stdin)) {
      pause();
      continue;
    }
    protocol_answer(request, answer, sizeof answer);
    puts(answer);
    fflush(stdout);
  }
}
