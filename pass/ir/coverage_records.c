#include "coverage_records.h"

#include "cxx_api.h"
#include "edit.h"
#include "intrinsics.h"

#include <inttypes.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <stdio.h>

enum { NAME_HASH, SIZE, HASH, FILE_NAMES_HASH, MAPPING, FIELDS };
enum { SUFFIX_SIZE = sizeof ".12345678" };

static const char used_name[] = "llvm.used";

static LLVMValueRef field_of(LLVMValueRef global, unsigned field) {
  return LLVMGetAggregateElement(LLVMGetInitializer(global), field);
}

/// Clang 19 can list a file that has no region, and then writes nothing at all
/// for it. Such a mapping comes out with as many empty files at its end.
static bool decode(const char *bytes, size_t size, struct ep_mapping *mapping) {
  if (!ep_decode_mapping((const uint8_t *)bytes, size, mapping))
    return true;
  size_t padded_size = size + mapping->files.count;
  uint8_t *padded = memcpy(ep_allocate(padded_size, 1), bytes, size);
  ep_free_mapping(mapping);
  bool is_whole = !ep_decode_mapping(padded, padded_size, mapping);
  mapping->trailer.count = 0;
  free(padded);
  return is_whole;
}

static bool read_record(LLVMValueRef global, struct ep_record *record) {
  size_t size;
  if (!LLVMIsAGlobalVariable(global) ||
      !ep_starts_with(LLVMGetValueName2(global, &size), "__covrec_") ||
      !LLVMIsAConstantStruct(LLVMGetInitializer(global)) ||
      !LLVMIsAConstantDataArray(field_of(global, MAPPING)))
    return false;
  *record = (struct ep_record){
      .global = global,
      .name_hash = LLVMConstIntGetZExtValue(field_of(global, NAME_HASH)),
      .hash = LLVMConstIntGetZExtValue(field_of(global, HASH)),
      .file_names_hash =
          LLVMConstIntGetZExtValue(field_of(global, FILE_NAMES_HASH))};
  const char *bytes = LLVMGetAsString(field_of(global, MAPPING), &size);
  if (decode(bytes, size, &record->mapping) && record->mapping.regions.count)
    return true;
  ep_free_mapping(&record->mapping);
  return false;
}

static int compare_names(const void *left, const void *right) {
  return EP_COMPARE(((const struct ep_record *)left)->name_hash,
                    ((const struct ep_record *)right)->name_hash);
}

static int compare_indexes(const void *left, const void *right) {
  return EP_COMPARE(((const struct ep_record *)left)->list_index,
                    ((const struct ep_record *)right)->list_index);
}

static struct ep_record *record_named(const ep_records *records,
                                      uint64_t name_hash) {
  return bsearch(&(struct ep_record){.name_hash = name_hash}, records->items,
                 records->count, sizeof *records->items, compare_names);
}

static LLVMValueRef name_of(LLVMValueRef intrinsic) {
  return ep_without_cast(LLVMGetOperand(intrinsic, EP_NAME_OPERAND));
}

static void note_intrinsic(const ep_records *records, LLVMValueRef intrinsic) {
  LLVMValueRef text = LLVMGetInitializer(name_of(intrinsic));
  if (!LLVMIsAConstantDataArray(text))
    return;
  size_t length;
  const char *name = LLVMGetAsString(text, &length);
  struct ep_record *record = record_named(records, ep_hash_name(name, length));
  if (record && record->intrinsic)
    record->is_in_several_functions = true;
  else if (record)
    record->intrinsic = intrinsic;
}

static void find_intrinsics(const ep_records *records, LLVMValueRef function) {
  LLVMValueRef name = NULL;
  EP_FOR_EACH_INSTRUCTION (it, function)
    if ((ep_is_increment(it) ||
         ep_calls_intrinsic(it, "llvm.instrprof.cover")) &&
        name_of(it) != name) {
      name = name_of(it);
      note_intrinsic(records, it);
    }
}

/// Clang's symbol for a function that it has emitted ends in "u", before our
/// hash.
static bool is_unused(LLVMValueRef global) {
  return !strchr(LLVMGetValueName2(global, &(size_t){0}), 'u');
}

static ep_records read_records(LLVMModuleRef module, bool only_unused) {
  ep_records records = {0};
  LLVMValueRef used = LLVMGetNamedGlobal(module, used_name);
  LLVMValueRef array = used ? LLVMGetInitializer(used) : NULL;
  for (int i = 0; array && i < LLVMGetNumOperands(array); ++i) {
    struct ep_record record;
    LLVMValueRef global = ep_without_cast(LLVMGetOperand(array, (unsigned)i));
    if ((only_unused && !is_unused(global)) || !read_record(global, &record))
      continue;
    record.list_index = (size_t)i;
    EP_APPEND(records, record);
  }
  return records;
}

ep_records ep_read_unused_records(LLVMModuleRef module) {
  return read_records(module, true);
}

ep_records ep_read_records(LLVMModuleRef module) {
  ep_records records = read_records(module, false);
  EP_SORT(records, compare_names);
  for (LLVMValueRef function = LLVMGetFirstFunction(module);
       function && records.count; function = LLVMGetNextFunction(function))
    find_intrinsics(&records, function);
  // This order is that of the object file, and so of llvm-cov's functions.
  EP_SORT(records, compare_indexes);
  return records;
}

/// Gives `to` the name of `from`, with the hash after it unless that is 0.
static void take_name(LLVMValueRef to, LLVMValueRef from, uint64_t hash) {
  size_t length;
  const char *old = LLVMGetValueName2(from, &length);
  char *name = ep_allocate(length + SUFFIX_SIZE, 1);
  memcpy(name, old, length);
  if (hash)
    length += (size_t)snprintf(name + length, SUFFIX_SIZE, ".%08" PRIx32,
                               (uint32_t)hash);
  LLVMSetValueName2(from, "", 0);
  LLVMSetValueName2(to, name, length);
  if (LLVMGetComdat(from))
    LLVMSetComdat(to, LLVMGetOrInsertComdat(LLVMGetGlobalParent(to), name));
  free(name);
}

static LLVMValueRef make_initializer(LLVMContextRef context,
                                     const struct ep_record *record) {
  LLVMValueRef fields[FIELDS];
  for (unsigned i = 0; i < FIELDS; ++i)
    fields[i] = field_of(record->global, i);
  ep_bytes bytes = ep_encode_mapping(&record->mapping);
  fields[SIZE] = LLVMConstInt(LLVMTypeOf(fields[SIZE]), bytes.count, false);
  fields[HASH] = LLVMConstInt(LLVMTypeOf(fields[HASH]), record->hash, false);
  fields[FILE_NAMES_HASH] = LLVMConstInt(LLVMTypeOf(fields[FILE_NAMES_HASH]),
                                         record->file_names_hash, false);
  fields[MAPPING] = LLVMConstStringInContext(context, (char *)bytes.items,
                                             (unsigned)bytes.count, true);
  free(bytes.items);
  return LLVMConstStructInContext(context, fields, FIELDS, true);
}

static LLVMValueRef make_global(LLVMModuleRef module,
                                const struct ep_record *record) {
  LLVMValueRef old = record->global;
  LLVMValueRef global = ep_add_constant_like(
      old, make_initializer(LLVMGetModuleContext(module), record));
  bool has_new_hash =
      record->hash != LLVMConstIntGetZExtValue(field_of(old, HASH));
  take_name(global, old, has_new_hash ? record->hash : 0);
  // LLVM names the counters after this symbol, and the function after its text.
  if (has_new_hash)
    take_name(name_of(record->intrinsic), name_of(record->intrinsic),
              record->hash);
  return global;
}

/// Replacing the globals in the list one by one would take quadratic time.
static void replace_in_list(LLVMModuleRef module, const ep_records *records) {
  ep_values items = ep_list_items(module, used_name);
  LLVMTypeRef type = LLVMTypeOf(items.items[0]);
  for (size_t i = 0; i < records->count; ++i) {
    const struct ep_record *record = &records->items[i];
    if (record->fate == EP_CHANGED)
      items.items[record->list_index] =
          LLVMConstBitCast(make_global(module, record), type);
    else if (record->fate == EP_REMOVED)
      items.items[record->list_index] = NULL;
  }
  size_t kept = 0;
  for (size_t i = 0; i < items.count; ++i)
    if (items.items[i])
      items.items[kept++] = items.items[i];
  items.count = kept;
  ep_set_list(module, used_name, type, items);
}

void ep_write_records(LLVMModuleRef module, ep_records records) {
  bool has_changes = false;
  for (size_t i = 0; i < records.count; ++i)
    has_changes |= records.items[i].fate != EP_KEPT;
  if (has_changes)
    replace_in_list(module, &records);
  for (size_t i = 0; i < records.count; ++i) {
    if (records.items[i].fate != EP_KEPT)
      LLVMDeleteGlobal(records.items[i].global);
    ep_free_mapping(&records.items[i].mapping);
  }
  free(records.items);
}

uint64_t ep_hash_in_symbol(LLVMValueRef counters) {
  const char *dot = strrchr(LLVMGetValueName2(counters, &(size_t){0}), '.');
  char *end = NULL;
  uint64_t hash = dot ? strtoull(dot + 1, &end, 16) : 0;
  return dot && end - dot == SUFFIX_SIZE - 1 && !*end ? hash : UINT64_MAX;
}
