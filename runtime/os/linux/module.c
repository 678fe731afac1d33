// Finds this module's sections, path and build ID, and its peers.

#include "linux.h"

#include "../../abi.h"

#include <fcntl.h>
#include <link.h>

// Each section gets an empty piece. If a module had none, GNU ld would take the
// bounds of a library's for it, and then fail because they are hidden.
#define DECLARE_SECTION(name, flags)                                           \
  __asm__(".pushsection __llvm_prf_" #name ", \"" flags "\", %progbits\n"      \
          ".popsection");                                                      \
  extern uint8_t __start___llvm_prf_##name[] EP_HIDDEN EP_WEAK;                \
  extern uint8_t __stop___llvm_prf_##name[] EP_HIDDEN EP_WEAK
#define SECTION(name)                                                          \
  span_of(__start___llvm_prf_##name, __stop___llvm_prf_##name)

DECLARE_SECTION(data, "aw");
DECLARE_SECTION(cnts, "aw");
DECLARE_SECTION(bits, "aw");
// The linker leaves this piece out. Under binary correlation, llvm-cov 19 would
// look for the names in an empty section.
DECLARE_SECTION(names, "e");
DECLARE_SECTION(vtab, "aw");
DECLARE_SECTION(vns, "a");

static struct ep_span span_of(uint8_t *start, const uint8_t *stop) {
  return (struct ep_span){start, (uintptr_t)stop - (uintptr_t)start};
}

struct ep_sections ep_os_sections(void) {
  return (struct ep_sections){.records = SECTION(data),
                              .counters = SECTION(cnts),
                              .bitmap = SECTION(bits),
                              .names = SECTION(names),
                              .vtables = SECTION(vtab),
                              .vtable_names = SECTION(vns)};
}

__asm__(".pushsection __llvm_covinit, \"aw\", %progbits\n.popsection");
extern uint8_t __start___llvm_covinit[] EP_HIDDEN EP_WEAK;
extern uint8_t __stop___llvm_covinit[] EP_HIDDEN EP_WEAK;

struct ep_span ep_os_gcov_section(void) {
  return span_of(__start___llvm_covinit, __stop___llvm_covinit);
}

// Version scripts and RTLD_LOCAL hide symbols, but not notes. This one holds
// the distance to the process pointer; its type keeps apart runtimes that could
// not share a struct ep_process.
#define NOTE_NAME "everprof"

EP_HIDDEN __attribute__((used)) struct ep_process *__everprof_beacon;

// clang-format off
__asm__(".pushsection .note.everprof, \"a\", %note\n"
        ".balign 4\n"
        ".long 2f - 1f, 4, " EP_QUOTE(EP_PROCESS_VERSION) "\n"
        "1: .asciz \"" NOTE_NAME "\"\n"
        "2: .balign 4\n"
        ".long __everprof_beacon - .\n"
        ".popsection");
// clang-format on

struct ep_process **ep_os_process_pointer(void) { return &__everprof_beacon; }

static bool is_named(const Elf64_Nhdr *note, const char *name) {
  return note->n_namesz == strlen(name) + 1 &&
         !memcmp(note + 1, name, note->n_namesz);
}

/// Returns the contents of a loaded object's note, or an empty span.
static struct ep_span find_note(const struct dl_phdr_info *object,
                                const char *name, uint32_t type) {
  for (size_t i = 0; i < object->dlpi_phnum; ++i) {
    const Elf64_Phdr *segment = &object->dlpi_phdr[i];
    if (segment->p_type != PT_NOTE)
      continue;
    uint8_t *notes = (uint8_t *)(object->dlpi_addr + segment->p_vaddr);
    uint64_t unit = segment->p_align == 8 ? 8 : 4;
    for (uint64_t at = 0; at + sizeof(Elf64_Nhdr) <= segment->p_memsz;) {
      const Elf64_Nhdr *note = (const Elf64_Nhdr *)(notes + at);
      uint64_t contents = ep_align(at + sizeof *note + note->n_namesz, unit);
      if (contents + note->n_descsz > segment->p_memsz)
        break;
      if (note->n_type == type && is_named(note, name))
        return (struct ep_span){notes + contents, note->n_descsz};
      at = ep_align(contents + note->n_descsz, unit);
    }
  }
  return (struct ep_span){0};
}

bool ep_linux_contains(const struct dl_phdr_info *object, const void *address) {
  for (size_t i = 0; i < object->dlpi_phnum; ++i) {
    const Elf64_Phdr *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD &&
        (uintptr_t)address - object->dlpi_addr - segment->p_vaddr <
            segment->p_memsz)
      return true;
  }
  return false;
}

/// Whether the program was run as `ld.so PROGRAM`. The kernel then loads no
/// interpreter, and takes the loader for the executable.
static bool was_started_by_loader(const struct dl_phdr_info *executable) {
  for (size_t i = 0; i < executable->dlpi_phnum; ++i)
    if (executable->dlpi_phdr[i].p_type == PT_INTERP)
      return !ep_linux_auxval(AT_BASE);
  return false;
}

/// Run as a command, the loader of a recent glibc points AT_EXECFN at the
/// program. An older one, or musl's, leaves its own name there.
static const char *name_given_to_loader(void) {
  const char *name = (const char *)ep_linux_auxval(AT_EXECFN);
  const char *slash = name ? strrchr(name, '/') : NULL;
  bool is_loaders = slash && !strncmp(slash, "/ld-", 4);
  return is_loaders && &__progname_full ? __progname_full : name;
}

static void find_path(const struct dl_phdr_info *object, char *path) {
  static const char link[] = "/proc/self/exe";
  const char *loader_name = object->dlpi_name;
  // glibc gives the executable no name, and musl one that may be a mere link.
  if (!loader_name || !*loader_name ||
      (uintptr_t)object->dlpi_phdr == ep_linux_auxval(AT_PHDR)) {
    ssize_t length =
        was_started_by_loader(object)
            ? 0
            : EP_SYSCALL(SYS_readlinkat, AT_FDCWD, link, path, EP_PATH_MAX - 1);
    if (length > 0) {
      path[length] = '\0';
      return;
    }
    loader_name = name_given_to_loader();
    loader_name = loader_name ? loader_name : "(executable)";
  }

  path[0] = '\0';
  if (*loader_name != '/')
    ep_os_current_folder(path, EP_PATH_MAX);
  struct ep_text text = {path, strlen(path), EP_PATH_MAX, false};
  if (text.length > 1)
    ep_text_add(&text, "/");
  ep_text_add(&text, loader_name + (strncmp(loader_name, "./", 2) ? 0 : 2));
}

/// Null for an object without the runtime.
static struct ep_process **
find_process_pointer(const struct dl_phdr_info *object) {
  struct ep_span note = find_note(object, NOTE_NAME, EP_PROCESS_VERSION);
  void *pointer =
      note.size == 4 ? note.start + (int32_t)ep_load32(note.start) : NULL;
  return pointer && ep_linux_contains(object, pointer)
             ? (struct ep_process **)pointer
             : NULL;
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct ep_placement *placement = data;
  struct ep_process **pointer = NULL;
  if (ep_linux_contains(object, (const void *)&__everprof_beacon)) {
    placement->build_id = find_note(object, "GNU", NT_GNU_BUILD_ID);
    find_path(object, placement->path);
    pointer = &__everprof_beacon;
  } else if (!placement->process) {
    pointer = find_process_pointer(object);
  }
  if (pointer && !placement->process)
    placement->process = __atomic_load_n(pointer, __ATOMIC_ACQUIRE);
  // musl lets threads run constructors at once. It unloads nothing, so they all
  // find the same module first.
  if (!placement->meeting_place && !ep_linux_has_glibc())
    placement->meeting_place = pointer;
  return placement->process && placement->path[0];
}

void ep_os_locate(struct ep_placement *placement) {
  dl_iterate_phdr(visit_object, placement);
}
