#include "checksum.h"

/// Tells `notify` the checksum of each text, and returns how many there are.
int check_all(const char *const *texts, void (*notify)(unsigned)) {
  int count = 0;
  for (; *texts; ++texts) {
    notify(checksum(*texts));
    ++count;
  }
  return count;
}
