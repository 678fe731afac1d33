// A library with one function, whose name is the macro NAME. With EARN_LANE, one
// call runs long enough for its thread to get a lane.

static volatile int sink;

#ifdef EARN_LANE
extern char __libc_single_threaded __attribute__((weak));

// A process with one thread would need no lane for it.
__attribute__((constructor, no_profile_instrument_function)) static void
pretend_to_have_threads(void) {
  if (&__libc_single_threaded)
    __libc_single_threaded = 0;
}

void NAME(void) {
#pragma nounroll
  for (int i = 0; i < 5000; ++i)
    sink = 1;
}
#else
void NAME(void) { sink = 1; }
#endif
