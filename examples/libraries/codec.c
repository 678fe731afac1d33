#include "core.h"

#include <dlfcn.h>
#include <stddef.h>

static core_step count_words;

__attribute__((constructor)) void codec_start(void) {
  count_words = core_find_step(dlopen("libwords.so", RTLD_NOW), "words_count");
}

/// Undoes the "+" for a space of a web form.
int codec_decode(const char *text) {
  char plain[80] = {0};
  for (size_t i = 0; text[i] && i + 1 < sizeof plain; ++i)
    plain[i] = (char)(text[i] == '+' ? ' ' : text[i]);
  return count_words ? count_words(plain) : -1;
}
