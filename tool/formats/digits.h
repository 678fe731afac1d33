// A report has millions of numbers, for which printf would take as long as all
// the rest of it.

#ifndef EVERPROF_FORMATS_DIGITS_H
#define EVERPROF_FORMATS_DIGITS_H

#include <stdint.h>
#include <stdio.h>

/// Writes a number and the character after it.
static inline void put_digits(FILE *to, uint64_t number, char after) {
  char text[24], *start = text + sizeof text;
  *--start = after;
  do
    *--start = (char)('0' + number % 10);
  while (number /= 10);
  fwrite_unlocked(start, 1, (size_t)(text + sizeof text - start), to);
}

#endif
