#include "object.h"

#include "support/files.h"
#include "support/subprocess.h"
#include "toolchain/installation.h"

#include "abi.h"
#include "sections.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HEAD_SIZE = 32 };

static bool has_magic(struct bytes file, const char *magic, size_t size) {
  return file.size >= size && !memcmp(file.start, magic, size);
}

enum container container_of(struct bytes file) {
  enum { ELF_TYPE = 16 };
  if (has_magic(file, ELFMAG "\2\1", SELFMAG + 2))
    return file.size > ELF_TYPE && file.start[ELF_TYPE] == ET_REL ? ELF_OBJECT
                                                                  : ELF_LINKED;
  if (has_magic(file, ELFMAG, SELFMAG) ||
      has_magic(file, "\xcf\xfa\xed\xfe", 4))
    return OTHER_BINARY;
  // These have only two bytes of magic, which text may have too.
  bool has_zero = file.size >= HEAD_SIZE && memchr(file.start, 0, HEAD_SIZE);
  if (has_magic(file, "MZ", 2) && has_zero)
    return PE_LINKED;
  // The second is a big object, or a stub in an import library.
  if ((has_magic(file, "\x64\x86", 2) && has_zero) ||
      has_magic(file, "\0\0\xff\xff", 4))
    return COFF_OBJECT;
  if (has_magic(file, "BC\xc0\xde", 4))
    return BITCODE;
  return has_magic(file, "!<arch>\n", 8) || has_magic(file, "!<thin>\n", 8)
             ? ARCHIVE
             : NOT_BINARY;
}

enum container container_at(const char *path) {
  int fd;
  struct stat status;
  if (open_input(path, &fd, &status))
    return NOT_BINARY;
  uint8_t start[HEAD_SIZE];
  ssize_t size = read(fd, start, sizeof start);
  close(fd);
  return container_of((struct bytes){start, size > 0 ? (size_t)size : 0});
}

const struct llvm_library *llvm_library(void) {
  static const struct llvm_library *library;
  if (library)
    return library;
  struct installation installation = find_installation();
  for (size_t i = 0; i < installation.count; ++i) {
    void *handle =
        dlopen(g_strdup_printf("%s/binaries.so", installation.builds[i].folder),
               RTLD_NOW);
    if (handle && (library = dlsym(handle, EP_QUOTE(LLVM_LIBRARY))))
      return library;
  }
  fail("cannot load LLVM to read binaries: %s; install the LLVM that everprof "
       "was built with, or raise ulimit -v",
       dlerror());
}

static void add_section(struct object_visitor *visitor,
                        struct section section) {
  struct object *object = (struct object *)visitor;
  EP_APPEND(object->sections, section);
}

static void add_symbol(struct object_visitor *visitor, struct symbol symbol,
                       uint64_t value) {
  struct object *object = (struct object *)visitor;
  EP_APPEND(object->symbols, symbol);
  object->profile_version |= value;
}

/// What the child sends back.
struct reply {
  char fault[256];
  max_align_t result[];
};

const char *study_object(struct bytes file,
                         void (*study)(const struct object *object,
                                       void *result),
                         void *result, size_t result_size) {
  const struct llvm_library *llvm = llvm_library();
  size_t size = sizeof(struct reply) + result_size;
  struct reply *reply = mmap(NULL, size, PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  ep_check_memory(reply == MAP_FAILED ? NULL : reply);
  pid_t child = fork_helper();
  if (!child) {
    close(STDERR_FILENO); // LLVM's last words would only confuse.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    struct object object = {.file = file, .container = container_of(file)};
    const char *fault =
        object.container == BITCODE || object.container == OTHER_BINARY
            ? NULL
            : read_sections(file, &object);
    object.visitor = (struct object_visitor){add_section, add_symbol};
    if (!fault)
      fault = llvm->read_object(file.start, file.size, &object.visitor);
    if (fault)
      snprintf(reply->fault, sizeof reply->fault, "%s",
               *fault ? fault : "it is damaged");
    else
      study(&object, memcpy(reply->result, result, result_size));
    fflush(stdout);
    _exit(0);
  }

  int status;
  if (waitpid(child, &status, 0) < 0)
    fail("cannot wait for a process: %s", strerror(errno));
  const char *fault = status
                          ? "it is damaged, or too large for the memory allowed"
                      : *reply->fault ? g_strdup(reply->fault)
                                      : NULL;
  memcpy(result, reply->result, result_size);
  munmap(reply, size);
  return fault;
}

const struct section *find_section(const struct object *object,
                                   const char *prefix) {
  for (size_t i = 0; i < object->sections.count; ++i)
    if (g_str_has_prefix(object->sections.items[i].name, prefix))
      return &object->sections.items[i];
  return NULL;
}
