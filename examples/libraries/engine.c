#include "core.h"

#include <dlfcn.h>

/// Loads the codec for just this one text.
int engine_process(const char *text) {
  void *codec = dlopen("libcodec.so", RTLD_NOW);
  core_step decode = core_find_step(codec, "codec_decode");
  if (!decode)
    return -1;
  int words = decode(text);
  dlclose(codec);
  return words;
}

/// Waits for an order that never comes, and tells how long it has waited.
void engine_hang(const volatile int *stop, volatile long *turns) {
  while (!*stop)
    ++*turns;
}
