// Encodes a picture as PNG and as JPEG with the stb libraries, and decodes
// both.

#include "workload.h"

#ifndef __clang_analyzer__ // The libraries are not ours to lint.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#include "stb_image.h"
#include "stb_image_write.h"

enum { SIDE = 128, CHANNELS = 3, BYTES = SIDE * SIDE * CHANNELS };

struct encoded {
  unsigned char bytes[2 * BYTES];
  int size;
};

static void append(void *context, void *bytes, int size) {
  struct encoded *file = context;
  for (int i = 0; i < size; ++i)
    file->bytes[file->size++] = ((unsigned char *)bytes)[i];
}

static unsigned long decode(struct encoded *file) {
  int width, height, channels;
  unsigned char *pixels = stbi_load_from_memory(file->bytes, file->size, &width,
                                                &height, &channels, CHANNELS);
  unsigned long sum = pixels[BYTES / 2] + (unsigned long)file->size;
  stbi_image_free(pixels);
  file->size = 0;
  return sum;
}

unsigned long workload(unsigned rounds) {
  unsigned char pixels[BYTES];
  struct encoded file = {.size = 0};
  unsigned long sum = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    for (unsigned i = 0; i < BYTES; ++i)
      pixels[i] = (unsigned char)(i % 384 * (i / 384) / 64 + i * i % 7 + round);
    stbi_write_png_to_func(append, &file, SIDE, SIDE, CHANNELS, pixels, 0);
    sum += decode(&file);
    stbi_write_jpg_to_func(append, &file, SIDE, SIDE, CHANNELS, pixels, 90);
    sum += decode(&file);
  }
  return sum;
}
