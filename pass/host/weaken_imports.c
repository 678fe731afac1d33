// A step of the plugin's build: makes its imports from LLVM weak, in place.
//
// A host that lacks one of them can then still load the plugin, and check.c
// gets to say what is wrong. Of the linkers, only gold has an option for this.

#include "imports.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

static void weaken_imports(char *file) {
  const ElfW(Ehdr) *header = (const void *)file;
  const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff);
  for (size_t i = 0; i < header->e_shnum; ++i) {
    if (sections[i].sh_type != SHT_DYNSYM)
      continue;
    ElfW(Sym) *symbols = (void *)(file + sections[i].sh_offset);
    const char *names = file + sections[sections[i].sh_link].sh_offset;
    for (size_t j = 0; j < sections[i].sh_size / sizeof *symbols; ++j)
      if (ep_is_llvm_import(&symbols[j], names))
        symbols[j].st_info =
            ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbols[j].st_info));
  }
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: weaken_imports PLUGIN\n", stderr);
    return 2;
  }
  struct stat status;
  char *file = MAP_FAILED;
  int fd = open(argv[1], O_RDWR);
  if (fd >= 0 && !fstat(fd, &status))
    file = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE,
                MAP_SHARED, fd, 0);
  if (file == MAP_FAILED) {
    fprintf(stderr, "weaken_imports: cannot change '%s': %s\n", argv[1],
            strerror(errno));
    return 1;
  }
  weaken_imports(file);
  return 0;
}
