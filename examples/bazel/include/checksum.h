#ifndef CHECKSUM_H
#define CHECKSUM_H

static inline unsigned mix(unsigned sum, char letter) {
  return sum * 31 + (unsigned char)letter;
}

unsigned checksum(const char *text);

#endif
