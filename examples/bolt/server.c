// Answers each line of standard input with its value as JavaScript. Like most
// servers, it never exits.

#include "duktape.h"

#include <stdio.h>
#include <unistd.h>

int main(void) {
  duk_context *context = duk_create_heap_default();
  for (char request[4096]; context && fgets(request, sizeof request, stdin);) {
    duk_peval_string(context, request);
    puts(duk_safe_to_string(context, -1));
    fflush(stdout);
    duk_pop(context);
  }
  return pause();
}
