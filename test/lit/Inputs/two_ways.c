// NAME has 7 lines, of which 4 run.

static volatile int sink;

void NAME(void) {
  if (sink) {
    sink = 2;
    sink = 3;
  }
  sink = 0;
}
