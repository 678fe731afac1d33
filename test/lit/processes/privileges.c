// A daemon gives up its right to open the profile, and then forks. The child
// cannot claim a lane, so it shares its parent's; one line says so, however many
// children there are.
//
// RUN: make-libs a %cflags %link
// RUN: clang -O2 %cflags %s ./a.so %link -o main
// RUN: ends-with 0 1 ./main before | FileCheck %s
// RUN: chmod -R u+rwX p && expect-counts a=33
// CHECK: a forked child shares its parent's counters{{.*}}: permission denied
//
// A child that gives them up after the fork already has its lane.
//
// RUN: rm -rf p && silent ./main after
// RUN: chmod -R u+rwX p && expect-counts a=33
//
// After chroot, the counts stay in the file outside.
//
// RUN: rm -rf p && mkdir jail
// RUN: isolated 'silent drive open a call a 3 chroot jail fork call a 5 end wait call a 7'
// RUN: expect-counts a=15 && test -z "$(ls jail)"

#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void a(void);

// Only root can become another user; anyone else locks the folder.
static int drop(void) { return geteuid() ? chmod("p", 0) : setuid(65534); }
static int restore(void) { return geteuid() ? chmod("p", 0755) : 0; }

int main(int argc, char **argv) {
  int before = !strcmp(argv[1], "before");
  a(), a(), a();
  if (before && drop())
    return 1;
  for (int i = 0; i < 10; ++i) {
    if (!fork()) {
      if (!before && drop())
        return 1;
      a(), a(), a();
      return 0;
    }
    int status;
    if (wait(&status) < 0 || status || (!before && restore()))
      return 1;
  }
}
