// NAME has 5 lines of code, of which 3 run.

static volatile int sink;

void NAME(void) {
  if (sink) {
    sink = 2;
    sink = 3;
  }
  sink = 0;
}
