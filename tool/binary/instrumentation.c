#include "instrumentation.h"

#include "linkage.h"
#include "toolchain/installation.h"

#include <elf.h>
#include <stdlib.h>

#define REGISTER_PREFIX "__everprof_register_"
#define BIAS EP_QUOTE(EP_COUNTER_BIAS)

static bool is_coff(const struct object *object) {
  return object->container == PE_LINKED || object->container == COFF_OBJECT;
}

/// A section of the instrumentation, by its names in ELF and in COFF. In a
/// linked file, the runtime adds an empty chunk, or bounds.
static struct section profile_section(const struct object *object,
                                      const char *elf, const char *coff) {
  enum { FIRST_BOUND = 8, LAST_BOUND = 1 };
  for (size_t i = 0; i < object->sections.count; ++i) {
    struct section it = object->sections.items[i];
    if (!g_str_has_prefix(it.name, elf) && !g_str_has_prefix(it.name, coff))
      continue;
    if (object->container == BITCODE)
      it.size = 1;
    if (object->container == COFF_OBJECT && it.name[strlen(coff)] == '$' &&
        it.name[strlen(coff) + 1] != 'M')
      continue;
    if (object->container == PE_LINKED && it.size <= FIRST_BOUND + LAST_BOUND &&
        find_section(object, ".evprf"))
      continue;
    if (it.size)
      return it;
  }
  return (struct section){0};
}

static const struct symbol *find_symbol(const struct object *object,
                                        const char *name, bool whole) {
  for (size_t i = 0; i < object->symbols.count; ++i) {
    const struct symbol *symbol = &object->symbols.items[i];
    if (whole ? !strcmp(symbol->name, name)
              : g_str_has_prefix(symbol->name, name))
      return symbol;
  }
  return NULL;
}

static const char *find_text(const struct object *object,
                             const char *section_name, const char *text) {
  const struct section *section = find_section(object, section_name);
  return section && section->bytes
             ? memmem(section->bytes, section->size, text, strlen(text))
             : NULL;
}

/// The number after `text` in a section, or 0.
static unsigned find_number(const struct object *object,
                            const char *section_name, const char *text) {
  const char *digit = find_text(object, section_name, text),
             *end = (const char *)object->file.start + object->file.size;
  unsigned number = 0;
  for (digit = digit ? digit + strlen(text) : end;
       digit < end && *digit >= '0' && *digit <= '9' && number < 1000; ++digit)
    number = 10 * number + (unsigned)(*digit - '0');
  return number;
}

static const char *read_only_data(const struct object *object) {
  return is_coff(object) ? ".rdata" : ".rodata";
}

static enum runtime find_runtime(const struct object *object) {
  if (!is_linked(object->container))
    return NO_RUNTIME;
  // Sections and messages outlast strip.
  if (find_section(object, ".note.everprof") || find_section(object, ".evprf"))
    return OUR_RUNTIME;
  return find_text(object, read_only_data(object), "LLVM Profile ")
             ? STOCK_RUNTIME
             : NO_RUNTIME;
}

static unsigned find_raw_version(const struct object *object) {
  const struct symbol *registration =
      find_symbol(object, REGISTER_PREFIX, false);
  const char *suffix = registration ? strstr(registration->name, "_raw") : NULL;
  if (suffix)
    return (unsigned)strtoul(suffix + 4, NULL, 10);
  if (object->profile_version)
    return ep_raw_version(object->profile_version);
  unsigned stamp =
      find_number(object, read_only_data(object), EP_RAW_VERSION_STAMP);
  if (stamp)
    return stamp;
  unsigned clang = find_number(object, ".comment", "clang version ");
  return clang ? raw_version_of(clang) : 0;
}

static bool belongs_to_runtime(const struct object *object, uint64_t address) {
  const struct symbol *nearest = NULL;
  for (size_t i = 0; i < object->symbols.count; ++i) {
    const struct symbol *it = &object->symbols.items[i];
    if (it->is_defined && *it->name != '.' && it->address <= address &&
        (!nearest || it->address > nearest->address))
      nearest = it;
  }
  static const char *const prefixes[] = {"__llvm_profile_",
                                         "__everprof_",
                                         "lprof",
                                         "parseAndSetFilename",
                                         "parseFilenamePattern",
                                         "initializeProfileForContinuousMode",
                                         "mmapForContinuousMode",
                                         "relocateCounters"};
  for (size_t i = 0; nearest && i < G_N_ELEMENTS(prefixes); ++i)
    if (g_str_has_prefix(nearest->name, prefixes[i]))
      return true;
  return false;
}

/// Whether x86-64 code outside the runtime addresses `target`. The symbols
/// cannot tell: a definition that loses at the link leaves no trace.
static bool is_addressed(const struct object *object, uint64_t target) {
  enum { MOST_IN_RUNTIME = 16, MODRM_MASK = 0xc7, MODRM_RIP = 0x05 };
  unsigned uses = 0;
  for (size_t i = 0; i < object->sections.count; ++i) {
    const struct section *code = &object->sections.items[i];
    if (!code->bytes || !g_str_has_prefix(code->name, ".text"))
      continue;
    for (uint64_t at = 1; at + 4 <= code->size; ++at) {
      uint64_t next = code->address + at + 4;
      if ((code->bytes[at - 1] & MODRM_MASK) == MODRM_RIP &&
          next + (uint64_t)(int32_t)ep_load32(code->bytes + at) == target &&
          (++uses > MOST_IN_RUNTIME || !belongs_to_runtime(object, next - 1)))
        return true;
    }
  }
  return false;
}

static enum bias find_plugin_bias(const struct object *object) {
  // The runtime refers to it weakly.
  const struct symbol *mark = find_symbol(object, EP_THREAD_MARK, true);
  if (mark && mark->is_defined)
    return BIAS_THREAD;
  if (find_symbol(object, "everprof.check_layout", true))
    return BIAS_DIRECT;
  for (size_t i = 0; i < object->symbols.count; ++i) {
    const char *name = object->symbols.items[i].name;
    if (g_str_has_prefix(name, REGISTER_PREFIX) &&
        g_str_has_suffix(name, ".constructor"))
      return BIAS_EVERPROF;
  }
  return find_section(object, EP_PLUGIN_SECTION) ? BIAS_EVERPROF : BIAS_UNKNOWN;
}

static enum bias find_bias(const struct object *object,
                           const struct instrumentation *facts,
                           unsigned machine) {
  enum bias ours = find_plugin_bias(object);
  if (ours != BIAS_UNKNOWN || !facts->has_symbols)
    return ours;
  const struct symbol *bias = find_symbol(object, BIAS, true);
  const struct symbol *fallback = find_symbol(object, BIAS "_default", true);
  if (!bias || !is_linked(object->container) || facts->runtime == NO_RUNTIME)
    return bias ? BIAS_LLVM : BIAS_NONE;
  if (fallback && fallback->address != bias->address)
    return BIAS_LLVM;
  if (machine != EM_X86_64)
    return fallback ? BIAS_NONE_OR_LOST : BIAS_UNKNOWN;
  return !is_addressed(object, bias->address) ? BIAS_NONE
         : fallback                           ? BIAS_LOST
                                              : BIAS_LLVM;
}

static void read_records(const struct object *object,
                         struct instrumentation *facts) {
  struct section section = profile_section(object, "__llvm_prf_data", ".lprfd");
  for (unsigned raw = EP_OLDEST_RAW; section.bytes && raw <= EP_NEWEST_RAW;
       ++raw) {
    struct ep_record_format format = ep_record_format(raw);
    // Our first bound has 8 bytes, and stock's is a whole record of zeros.
    uint64_t at =
        object->container == PE_LINKED && facts->runtime == OUR_RUNTIME ? 8 : 0;
    for (; at + format.size <= section.size; at += format.size) {
      const uint8_t *record = section.bytes + at;
      facts->records[raw - EP_OLDEST_RAW] +=
          ep_load64(record) ? hash_of_record(record) : 0;
      facts->has_value_sites |=
          raw == facts->raw_version && ep_record_has_sites(format, record);
    }
  }
}

/// Whether the constants include what __llvm_profile_raw_version is in a build
/// for PGO. Without symbols, nothing else tells that from a coverage build.
static bool has_pgo_version(const struct object *object) {
  const struct section *data = find_section(object, ".rodata");
  for (uint64_t at = 0; data && data->bytes && at + 8 <= data->size; at += 8) {
    uint64_t word = ep_load64(data->bytes + at);
    // The kinds are in the top two bytes.
    uint64_t raw = word & (UINT64_MAX >> 16);
    if (word & EP_KIND_IR && raw >= EP_OLDEST_RAW && raw <= EP_NEWEST_RAW)
      return true;
  }
  return false;
}

void gather_instrumentation(const struct object *object, void *result) {
  struct instrumentation *facts = result;
  struct section counters =
      profile_section(object, "__llvm_prf_cnts", ".lprfc");
  struct linkage linkage = read_linkage(object->file);
  free(linkage.needed.items);
  *facts = (struct instrumentation){
      .container = object->container,
      // A file of debug information has the sections, but not their contents.
      .has_counters =
          counters.size && (object->container != ELF_LINKED || counters.bytes),
      .has_coverage_map =
          profile_section(object, "__llvm_covmap", ".lcovmap").size,
      .has_coverage_records =
          profile_section(object, "__llvm_covfun", ".lcovfun").size,
      .owns_pages = object->container == ELF_LINKED &&
                    (counters.address | counters.size) % 4096 == 0,
      .exports_default_bias = find_text(object, ".dynstr", BIAS "_default"),
      .runtime = find_runtime(object),
      .raw_version = find_raw_version(object),
  };
  facts->has_symbols =
      !is_linked(object->container) ||
      (facts->runtime == NO_RUNTIME ? object->symbols.count
                                    : find_symbol(object, BIAS, false) != NULL);
  // In the MSVC ABI, stock merges all but the names into .data. Those have a
  // byte at each end.
  uint64_t names = profile_section(object, "__llvm_prf_names", ".lprfn").size;
  if (object->container == PE_LINKED && facts->runtime == STOCK_RUNTIME &&
      names > 2) {
    facts->has_counters = true;
    facts->stock_names_size = names - 2;
  }
  set_build_id(&facts->identity, linkage.build_id.start, linkage.build_id.size);
  if (!facts->has_counters)
    return;
  facts->has_lost_mapping =
      object->container == ELF_LINKED && !facts->has_coverage_map &&
      !find_section(object, ".symtab") && !has_pgo_version(object);
  facts->bias =
      find_bias(object, facts, is_coff(object) ? EM_X86_64 : linkage.machine);
  read_records(object, facts);
}

const char *read_instrumentation(struct bytes file,
                                 struct instrumentation *facts) {
  enum container container = container_of(file);
  if (container == NOT_BINARY || container == ARCHIVE)
    return "it is not an ELF, PE, COFF or bitcode file";
  if (container == OTHER_BINARY)
    return "it is not for 64-bit, little-endian Linux or Windows";
  return study_object(file, gather_instrumentation, facts, sizeof *facts);
}
