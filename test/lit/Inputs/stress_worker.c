// stress_worker SEED TALLY_FILE: loads, calls, unloads and forks at random until
// it is killed. Each process has a row of tallies in the file.

#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LIBRARIES = 4, PROCESSES = 4 };

struct tally {
  volatile uint64_t begun, ended;
};

static void *handles[LIBRARIES];

static void use(int library, struct tally *tally) {
  const char name[] = {(char)('a' + library), 0};
  const char path[] = {'.', '/', name[0], '.', 's', 'o', 0};
  if (!handles[library] && !(handles[library] = dlopen(path, RTLD_NOW)))
    abort();
  void (*function)(void) = (void (*)(void))dlsym(handles[library], name);
  for (long calls = random() % 3000; calls; --calls) {
    ++tally->begun;
    function();
    ++tally->ended;
  }
  if (random() % 3 == 0) {
    dlclose(handles[library]);
    handles[library] = NULL;
  }
}

int main(int argc, char **argv) {
  size_t size = sizeof(struct tally[PROCESSES][LIBRARIES]);
  int fd = open(argv[2], O_RDWR | O_CREAT, 0666);
  if (ftruncate(fd, (off_t)size))
    abort();
  struct tally(*rows)[LIBRARIES] =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  srandom((unsigned)strtoul(argv[1], NULL, 10));

  for (int row = 0, children = 0;;) {
    int library = (int)(random() % LIBRARIES);
    use(library, &rows[row][library]);
    if (!row && children + 1 < PROCESSES && random() % 4 == 0) {
      ++children;
      row = fork() ? 0 : children;
    }
    if (row && random() % 10 == 0)
      return 0;
  }
}
