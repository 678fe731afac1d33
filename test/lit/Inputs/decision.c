// Calls "decide" once for each argument, a digit whose bits are its conditions.
// A last argument of "kill" ends it so; "reset" and "move" call the API.

#include <signal.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define raise(signal) TerminateProcess(GetCurrentProcess(), 137)
#endif

void __llvm_profile_reset_counters(void);
void __llvm_profile_set_filename(const char *);

static volatile int sink;

__attribute__((noinline)) void decide(int a, int b, int c) {
  if ((a && b) || c)
    sink = 1;
  else if (a)
    ++sink;
}

__attribute__((noinline)) void unused(void) { sink = 3; }

int main(int argc, char **argv) {
  while (*++argv)
    if (!strcmp(*argv, "kill"))
      raise(SIGKILL);
    else if (!strcmp(*argv, "reset"))
      __llvm_profile_reset_counters();
    else if (!strcmp(*argv, "move"))
      __llvm_profile_set_filename("moved");
    else
      decide(**argv & 1, **argv & 2, **argv & 4);
  return 0;
}
