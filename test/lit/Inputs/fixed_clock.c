// For LD_PRELOAD: time stands still.

#include <time.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, struct timespec *now) {
  *now = (struct timespec){.tv_sec = 1000000000};
  return 0;
}
