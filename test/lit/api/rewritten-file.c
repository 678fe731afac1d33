// The program empties its file and hands it over again, for each snapshot. That
// raises no SIGBUS, and the second snapshot has the counts of the first.
//
// RUN: clang %cflags %s %link -o main
// RUN: for mode in wb w+b; do rm -rf p && silent ./main $mode && \
// RUN:   expect-counts work=3 snapshot && expect-counts work=1 || exit; done

#include <stdio.h>
#include <stdlib.h>

int __llvm_profile_set_file_object(FILE *, int);
int __llvm_profile_write_file(void);

void work(void) {}

static void save(const char *mode) {
  FILE *file = fopen("snapshot", mode);
  if (!file || __llvm_profile_set_file_object(file, 0) ||
      __llvm_profile_write_file() || ftell(file) <= 0)
    abort();
  fclose(file);
}

int main(int argc, char **argv) {
  (void)argc;
  work(), work();
  save(argv[1]);
  work();
  save(argv[1]);
  // The FILE is closed, so this goes to the named file.
  work();
}
