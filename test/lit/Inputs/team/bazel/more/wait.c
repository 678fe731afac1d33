#include <signal.h>
#include <unistd.h>

int main(void) {
  signal(SIGTERM, SIG_DFL);
  pause();
  return 0;
}
