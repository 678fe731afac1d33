// A job that is killed part of the way through its third step.

#include <signal.h>
#include <stdio.h>

static int fetch(int step) { return step == 2 ? raise(SIGKILL) : step + 1; }

int main(void) {
  int total = 0;
  for (int step = 0; step < 5; ++step) {
    int size = fetch(step);
    if (size > 0)
      total += size;
    else
      puts("nothing came");
  }
  printf("%d in all\n", total);
  return 0;
}
