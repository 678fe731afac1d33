// Code whose lines, branches and functions seem to disagree.

#include "system/hook.h"
#include <csignal>

DECLARE_HOOK(idle_hook)

static int kind(int number) {
  switch (number) {
  case 1:
    return 0;
    // clang-format off
  case 2: return 20;
  // clang-format on
  default:
    break;
  }
  return 5;
}

#define NEXT(x) ((x) + 1)

int main(int count, char **) {
  auto never = [](int x) { return x > 1 && x < 5; };
  struct Local {
    static int unused(int x) {
      if (x > 1)
        return 1;
      return 2;
    }
  };
  int total = count > 5 ? never(count) + Local::unused(count) : kind(count);
  if (total == 0 && NEXT(count) == 2)
    total = 1;
  if (raise(SIGKILL) > 0)
    return 1;
  return total;
}
