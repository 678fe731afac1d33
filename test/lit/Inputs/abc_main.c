// Calls a, b and c 3, 5 and 7 times. Then it is killed, unless given an argument.

#include <signal.h>

void a(void), b(void), c(void);

int main(int argc, char **argv) {
  for (int i = 0; i < 7; ++i) {
    if (i < 3)
      a();
    if (i < 5)
      b();
    c();
  }
  return argc > 1 ? 0 : raise(SIGKILL);
}
