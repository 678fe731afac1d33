#include "sections.h"

#include <elf.h>
#include <stdlib.h>

static const char cut_short[] = "it is cut short, or its headers are damaged";

static const char *read_elf(struct object *object) {
  struct bytes file = object->file;
  Elf64_Ehdr header;
  Elf64_Shdr first, it;
  if (!READ(file, 0, &header))
    return cut_short;
  if (!header.e_shoff)
    return NULL;
  if (!READ(file, header.e_shoff, &first))
    return cut_short;
  // Numbers that are too large for the header are in the first section.
  uint64_t count = header.e_shnum ? header.e_shnum : first.sh_size;
  uint64_t names_index =
      header.e_shstrndx == SHN_XINDEX ? first.sh_link : header.e_shstrndx;
  if (!READ(file, header.e_shoff + names_index * sizeof it, &it))
    return cut_short;
  struct bytes names = part_of(file, it.sh_offset, it.sh_size);

  for (uint64_t i = 1; i < count; ++i) {
    if (!READ(file, header.e_shoff + i * sizeof it, &it))
      return cut_short;
    struct section section = {string_at(names, it.sh_name), it.sh_addr,
                              it.sh_size, NULL};
    if (it.sh_type != SHT_NOBITS)
      section.bytes = part_of(file, it.sh_offset, it.sh_size).start;
    if (!section.name || (!section.bytes && it.sh_type != SHT_NOBITS))
      return cut_short;
    EP_APPEND(object->sections, section);
  }
  return NULL;
}

/// Where a COFF file has its sections, and the long names of some.
struct coff_tables {
  uint64_t sections, section_count, names;
  uint64_t image_base; ///< What the addresses of its sections are counted from.
};

static bool find_coff_tables(const struct object *object,
                             struct coff_tables *tables) {
  enum { PE_POINTER = 0x3c, PE_SIGNATURE = 4, SYMBOL = 18, BIG_SYMBOL = 20 };
  struct {
    uint16_t machine, sections;
    uint32_t time, symbols, symbol_count;
    uint16_t optional_size, flags;
  } header;
  struct {
    uint16_t magic[2], version, machine;
    uint32_t unused[9], sections, symbols, symbol_count;
  } big;

  uint32_t pointer = 0;
  bool is_image = object->container == PE_LINKED;
  if (is_image && !READ(object->file, PE_POINTER, &pointer))
    return false;
  uint64_t at = is_image ? (uint64_t)pointer + PE_SIGNATURE : 0;
  if (!READ(object->file, at, &header))
    return false;
  enum { IMAGE_BASE = 24 };
  uint64_t base = 0;
  if (is_image && !READ(object->file, at + sizeof header + IMAGE_BASE, &base))
    return false;
  if (header.machine)
    *tables = (struct coff_tables){
        at + sizeof header + header.optional_size, header.sections,
        header.symbols + (uint64_t)header.symbol_count * SYMBOL, base};
  else if (READ(object->file, 0, &big) && big.version)
    *tables = (struct coff_tables){
        sizeof big, big.sections,
        big.symbols + (uint64_t)big.symbol_count * BIG_SYMBOL, 0};
  else // A stub in an import library.
    *tables = (struct coff_tables){0};
  return true;
}

static const char *read_coff(struct object *object) {
  struct bytes file = object->file;
  struct coff_tables tables;
  struct {
    char name[8];
    uint32_t virtual_size, address, size, offset, unused[4];
  } it;
  if (!find_coff_tables(object, &tables))
    return cut_short;
  for (uint64_t i = 0; i < tables.section_count; ++i) {
    uint64_t at = tables.sections + i * sizeof it;
    if (!READ(file, at, &it))
      return cut_short;
    struct section section = {(const char *)file.start + at,
                              tables.image_base + it.address, it.size, NULL};
    if (*it.name == '/') {
      char digits[sizeof it.name] = "";
      memcpy(digits, it.name + 1, sizeof it.name - 1);
      const char *name =
          string_at(file, tables.names + strtoul(digits, NULL, 10));
      section.name = name ? name : "";
    }
    // An image's sections are padded in the file.
    if (object->container == PE_LINKED)
      section.size = ep_min(it.size, it.virtual_size);
    if (it.offset &&
        !(section.bytes = part_of(file, it.offset, section.size).start))
      return cut_short;
    EP_APPEND(object->sections, section);
  }
  return NULL;
}

const char *read_sections(struct bytes file, struct object *object) {
  *object = (struct object){.file = file, .container = container_of(file)};
  switch (object->container) {
  case ELF_OBJECT:
  case ELF_LINKED:
    return read_elf(object);
  case COFF_OBJECT:
  case PE_LINKED:
    return read_coff(object);
  case OTHER_BINARY:
    return "it is not for 64-bit, little-endian Linux or Windows";
  default:
    return "it is not an ELF, PE or COFF file";
  }
}

bool is_section(const struct section *section, const char *elf,
                const char *coff) {
  enum { FULL_COFF_NAME = 8 };
  size_t length = strlen(coff);
  return g_str_has_prefix(section->name, elf) ||
         (g_str_has_prefix(section->name, coff) &&
          (length == FULL_COFF_NAME || !section->name[length] ||
           section->name[length] == '$'));
}
