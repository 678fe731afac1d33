#include "linkage.h"

#include <elf.h>

static void add_needed(struct linkage *linkage, const char *name) {
  enum { MAX_NEEDED = 1 << 14 };
  if (name && *name && linkage->needed.count < MAX_NEEDED)
    EP_APPEND(linkage->needed, name);
}

static bool read_segment(struct bytes file, const Elf64_Ehdr *header,
                         unsigned index, Elf64_Phdr *segment) {
  return index < header->e_phnum &&
         READ(file, header->e_phoff + index * sizeof *segment, segment);
}

static uint64_t elf_offset(struct bytes file, const Elf64_Ehdr *header,
                           uint64_t address) {
  Elf64_Phdr segment;
  for (unsigned i = 0; read_segment(file, header, i, &segment); ++i)
    if (segment.p_type == PT_LOAD &&
        address - segment.p_vaddr < segment.p_filesz)
      return address - segment.p_vaddr + segment.p_offset;
  return file.size;
}

static void read_notes(struct linkage *linkage, struct bytes notes,
                       uint64_t unit) {
  Elf64_Nhdr note;
  for (uint64_t at = 0; READ(notes, at, &note);) {
    struct bytes name = part_of(notes, at + sizeof note, note.n_namesz);
    at = ep_align(at + sizeof note + note.n_namesz, unit);
    if (note.n_type == NT_GNU_BUILD_ID && name.size == 4 &&
        !memcmp(name.start, "GNU", 4))
      linkage->build_id = part_of(notes, at, note.n_descsz);
    at = ep_align(at + note.n_descsz, unit);
  }
}

static void read_dynamic(struct linkage *linkage, struct bytes file,
                         const Elf64_Ehdr *header, struct bytes table) {
  Elf64_Dyn entry;
  uint64_t at = 0;
  while (READ(table, at, &entry) && entry.d_tag != DT_STRTAB)
    at += sizeof entry;
  if (!READ(table, at, &entry))
    return;
  uint64_t names = elf_offset(file, header, entry.d_un.d_ptr);
  for (at = 0; READ(table, at, &entry) && entry.d_tag != DT_NULL;
       at += sizeof entry)
    if (entry.d_tag == DT_NEEDED)
      add_needed(linkage, string_at(file, names + entry.d_un.d_val));
    else if (entry.d_tag == DT_RPATH)
      linkage->rpath = string_at(file, names + entry.d_un.d_val);
    else if (entry.d_tag == DT_RUNPATH)
      linkage->runpath = string_at(file, names + entry.d_un.d_val);
}

static void read_elf(struct linkage *linkage, struct bytes file) {
  enum { MAX_SEGMENTS = 256 };
  Elf64_Ehdr header;
  if (!READ(file, 0, &header) || header.e_phnum > MAX_SEGMENTS)
    return;
  linkage->machine = header.e_machine;
  Elf64_Phdr segment;
  for (unsigned i = 0; read_segment(file, &header, i, &segment); ++i) {
    struct bytes contents = part_of(file, segment.p_offset, segment.p_filesz);
    if (segment.p_type == PT_NOTE)
      read_notes(linkage, contents, segment.p_align == 8 ? 8 : 4);
    else if (segment.p_type == PT_DYNAMIC)
      read_dynamic(linkage, file, &header, contents);
  }
}

/// The headers of a 64-bit image, from its signature on.
struct pe {
  uint32_t signature;
  uint16_t machine, num_sections;
  uint32_t unused[3];
  uint16_t optional_size, flags, magic;
  uint8_t fixed_fields[110];
  struct {
    uint32_t address, size;
  } directories[16];
};

enum {
  PE_IMPORTS = 1,
  PE_DEBUG = 6,
  PE_DELAYED_IMPORTS = 13,
  PE_64_BIT = 0x20b,
  MAX_ENTRIES = 4096
};

struct image {
  struct bytes file, sections;
  struct pe header;
};

static uint64_t pe_offset(const struct image *image, uint32_t address) {
  struct {
    uint32_t name[2], virtual_size, address, size, offset, unused[4];
  } section;
  for (uint64_t at = 0; READ(image->sections, at, &section);
       at += sizeof section)
    if (address - section.address < section.size)
      return (uint64_t)address - section.address + section.offset;
  return image->file.size;
}

/// Each entry has `size` bytes, with the address of a name at `name_field`.
static void read_imports(struct linkage *linkage, const struct image *image,
                         unsigned directory, size_t size, size_t name_field) {
  uint64_t table =
      pe_offset(image, image->header.directories[directory].address);
  uint32_t name;
  for (size_t i = 0;
       i < MAX_ENTRIES &&
       READ(image->file, table + i * size + name_field, &name) && name;
       ++i)
    add_needed(linkage, string_at(image->file, pe_offset(image, name)));
}

static void read_pe(struct linkage *linkage, struct bytes file) {
  enum {
    POINTER = 0x3c,
    SECTION_SIZE = 40,
    MAX_SECTIONS = 256,
    CODEVIEW = 2,
    GUID_SIZE = 16
  };
  struct image image = {.file = file};
  uint32_t start;
  if (!READ(file, POINTER, &start) || !READ(file, start, &image.header) ||
      image.header.magic != PE_64_BIT)
    return;
  image.sections = part_of(
      file, start + offsetof(struct pe, magic) + image.header.optional_size,
      ep_min(image.header.num_sections, MAX_SECTIONS) * SECTION_SIZE);
  read_imports(linkage, &image, PE_IMPORTS, 20, 12);
  read_imports(linkage, &image, PE_DELAYED_IMPORTS, 32, 4);

  struct {
    uint32_t unused[3], type, size, address, offset;
  } entry;
  struct bytes entries = part_of(
      file, pe_offset(&image, image.header.directories[PE_DEBUG].address),
      image.header.directories[PE_DEBUG].size);
  for (uint64_t at = 0; !linkage->build_id.size && READ(entries, at, &entry);
       at += sizeof entry)
    if (entry.type == CODEVIEW && entry.size >= 4 + GUID_SIZE)
      linkage->build_id = part_of(file, (uint64_t)entry.offset + 4, GUID_SIZE);
}

struct linkage read_linkage(struct bytes file) {
  struct linkage linkage = {0};
  if (container_of(file) == ELF_LINKED)
    read_elf(&linkage, file);
  else if (container_of(file) == PE_LINKED)
    read_pe(&linkage, file);
  return linkage;
}

bool read_code_segment(struct bytes file, unsigned index,
                       struct segment *segment) {
  Elf64_Ehdr header;
  Elf64_Phdr it;
  for (unsigned i = 0;
       READ(file, 0, &header) && read_segment(file, &header, i, &it); ++i)
    if (it.p_type == PT_LOAD && it.p_flags & PF_X && !index--) {
      *segment =
          (struct segment){it.p_vaddr, part_of(file, it.p_offset, it.p_filesz)};
      return true;
    }
  return false;
}

size_t count_local_symbols(struct bytes file) {
  Elf64_Ehdr header;
  Elf64_Shdr it;
  for (unsigned i = 0; READ(file, 0, &header) && i < header.e_shnum &&
                       READ(file, header.e_shoff + i * sizeof it, &it);
       ++i)
    if (it.sh_type == SHT_SYMTAB && it.sh_info)
      return it.sh_info - 1; // The first is a null symbol, and is not shown.
  return 0;
}
