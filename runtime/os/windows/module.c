// Finds this module's sections, path and build ID, and its peers.

#include "windows.h"

#include "../../abi.h"

// The linker sorts the pieces of a section by what follows the dollar sign, and
// the compiler's are all "$M". The first bound is as large as the alignment of
// the data, so that no padding follows it; llvm-cov counts on the one byte
// before the names.
#define BOUND(name, piece, type)                                               \
  __attribute__((used, section(".lprf" #name                                   \
                               "$" #piece))) static type name##_##piece = {0}
#define DECLARE_SECTION(name, qualifier, type)                                 \
  BOUND(name, A, qualifier type);                                              \
  BOUND(name, Z, qualifier uint8_t)
#define SECTION(name) span_between(&name##_A + 1, &name##_Z)

DECLARE_SECTION(d, , uint64_t);
DECLARE_SECTION(c, , uint64_t);
DECLARE_SECTION(b, , uint64_t);
DECLARE_SECTION(n, const, uint8_t);
DECLARE_SECTION(vt, , uint64_t);
DECLARE_SECTION(vn, const, uint8_t);

static struct ep_span span_between(const void *start, const void *stop) {
  // Or the compiler would take them for the small objects that they seem.
  __asm__("" : "+r"(start), "+r"(stop));
  return (struct ep_span){(uint8_t *)start, (uintptr_t)stop - (uintptr_t)start};
}

struct ep_sections ep_os_sections(void) {
  return (struct ep_sections){.records = SECTION(d),
                              .counters = SECTION(c),
                              .bitmap = SECTION(b),
                              .names = SECTION(n),
                              .vtables = SECTION(vt),
                              .vtable_names = SECTION(vn)};
}

// Stock's own object for Windows has the bounds of that section.
struct ep_span ep_os_gcov_section(void) { return (struct ep_span){0}; }

// A module need export nothing, but its sections have names. This one's keeps
// apart runtimes that could not share a struct ep_process.
#define POINTER_SECTION ".evprf" EP_QUOTE(EP_PROCESS_VERSION)

__attribute__((
    used, section(POINTER_SECTION))) static struct ep_process *process_pointer =
    NULL;

struct ep_process **ep_os_process_pointer(void) { return &process_pointer; }

extern uint8_t __ImageBase[];

/// Offsets in the headers of a 64-bit image, which the loader has checked.
enum {
  DOS_HEADER_PE = 0x3c,
  PE_NUM_SECTIONS = 6,
  PE_OPTIONAL_SIZE = 20,
  PE_OPTIONAL = 24,
  PE_DEBUG_DIRECTORY = PE_OPTIONAL + 112 + 6 * 8,
  SECTION_ADDRESS = 12,
  SECTION_SIZE = 40,
  DEBUG_TYPE = 12,
  DEBUG_DATA_SIZE = 16,
  DEBUG_DATA = 20,
  DEBUG_SIZE = 28,
};

static const uint8_t *pe_header(const uint8_t *image) {
  return image + ep_load32(image + DOS_HEADER_PE);
}

/// The GUID that also names the module's PDB file, if it has one.
static struct ep_span find_build_id(uint8_t *image) {
  enum { CODEVIEW = 2, SIGNATURE_SIZE = 4, GUID_SIZE = 16 };
  const uint8_t *directory = pe_header(image) + PE_DEBUG_DIRECTORY;
  for (uint32_t i = 0; i < ep_load32(directory + 4) / DEBUG_SIZE; ++i) {
    const uint8_t *entry = image + ep_load32(directory) + i * DEBUG_SIZE;
    uint8_t *data = image + ep_load32(entry + DEBUG_DATA);
    if (ep_load32(entry + DEBUG_TYPE) == CODEVIEW &&
        ep_load32(entry + DEBUG_DATA_SIZE) >= SIGNATURE_SIZE + GUID_SIZE &&
        !memcmp(data, "RSDS", SIGNATURE_SIZE))
      return (struct ep_span){data + SIGNATURE_SIZE, GUID_SIZE};
  }
  return (struct ep_span){0};
}

static struct ep_process *read_process_pointer(const uint8_t *image) {
  const uint8_t *header = pe_header(image);
  const uint8_t *section =
      header + PE_OPTIONAL + (uint16_t)ep_load32(header + PE_OPTIONAL_SIZE);
  for (uint16_t left = (uint16_t)ep_load32(header + PE_NUM_SECTIONS); left--;
       section += SECTION_SIZE)
    if (!memcmp(section, POINTER_SECTION, sizeof POINTER_SECTION))
      return *(struct ep_process **)(image +
                                     ep_load32(section + SECTION_ADDRESS));
  return NULL;
}

/// The loader's lock is held, so no module can go away.
static struct ep_process *find_process(void) {
  enum { MAX_MODULES = 1 << 14 };
  const DWORD size = MAX_MODULES * sizeof(HANDLE);
  HANDLE *modules = ep_os_allocate(size);
  DWORD needed;
  if (!modules ||
      !K32EnumProcessModules(GetCurrentProcess(), modules, size, &needed))
    needed = 0;
  // The newest are the likeliest to be instrumented.
  struct ep_process *process = NULL;
  for (size_t i = ep_min(needed, size) / sizeof(HANDLE); i-- && !process;)
    if (modules[i] != __ImageBase)
      process = read_process_pointer(modules[i]);
  ep_os_free(modules, size);
  return process;
}

void ep_os_locate(struct ep_placement *placement) {
  static struct ep_wide name;
  struct ep_text path = ep_text_in(placement->path, EP_PATH_MAX);
  ep_windows_add_wide(&path, name.chars,
                      GetModuleFileNameW(__ImageBase, name.chars, EP_PATH_MAX));
  if (!path.length)
    ep_text_add(&path, "(module)");
  placement->build_id = find_build_id(__ImageBase);
  placement->process = find_process();
}
