#include "core.h"

#include <dlfcn.h>
#include <stdio.h>

int core_is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

core_step core_find_step(void *library, const char *name) {
  core_step step = library ? (core_step)dlsym(library, name) : NULL;
  if (!step)
    fprintf(stderr, "%s\n", dlerror());
  return step;
}
