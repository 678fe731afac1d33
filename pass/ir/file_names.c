#include "file_names.h"

#include "cxx_api.h"
#include "edit.h"
#include "leb128.h"

#include <llvm-c/Core.h>
#include <zlib.h>

static const char global_name[] = EP_FILE_NAMES_GLOBAL;

enum { HEADER, BYTES, FIELDS };
enum { SIZE_IN_HEADER = 1, VERSION_IN_HEADER = 3, HEADER_FIELDS = 4 };

static ep_file_names split_names(const uint8_t *at, const uint8_t *end) {
  ep_file_names names = {0};
  for (uint64_t length;
       (length = ep_read_leb128(&at, end)) <= (uint64_t)(end - at);
       at += length)
    EP_APPEND(names, memcpy(ep_allocate(length + 1, 1), at, length));
  return names;
}

ep_values ep_find_file_lists(LLVMModuleRef module) {
  ep_values lists = {0};
  for (LLVMValueRef it = LLVMGetNamedGlobal(module, global_name); it;
       it = LLVMGetNextGlobal(it))
    if (ep_starts_with(LLVMGetValueName2(it, &(size_t){0}), global_name))
      EP_APPEND(lists, it);
  return lists;
}

uint64_t ep_hash_of_file_names(LLVMValueRef list) {
  size_t length;
  const char *bytes = LLVMGetAsString(
      LLVMGetAggregateElement(LLVMGetInitializer(list), BYTES), &length);
  return ep_hash_name(bytes, length);
}

ep_file_names ep_read_file_names(LLVMValueRef list) {
  ep_file_names names = {0};
  LLVMValueRef bytes =
      list ? LLVMGetAggregateElement(LLVMGetInitializer(list), BYTES) : NULL;
  if (!LLVMIsAConstantDataArray(bytes))
    return names;
  size_t length;
  const uint8_t *at = (const uint8_t *)LLVMGetAsString(bytes, &length),
                *end = at + length;
  ep_read_leb128(&at, end);
  uLongf size = (uint32_t)ep_read_leb128(&at, end);
  if (!ep_read_leb128(&at, end))
    return split_names(at, end);
  uint8_t *text = ep_allocate(size, 1);
  if (uncompress(text, &size, at, (uLong)(end - at)) == Z_OK)
    names = split_names(text, text + size);
  free(text);
  return names;
}

static ep_bytes encode(const ep_file_names *names) {
  ep_bytes text = {0}, bytes = {0};
  for (size_t i = 0; i < names->count; ++i) {
    ep_write_leb128(&text, strlen(names->items[i]));
    for (const char *it = names->items[i]; *it; ++it)
      EP_APPEND(text, (uint8_t)*it);
  }
  ep_write_leb128(&bytes, names->count);
  ep_write_leb128(&bytes, text.count);
  ep_write_leb128(&bytes, 0);
  for (size_t i = 0; i < text.count; ++i)
    EP_APPEND(bytes, text.items[i]);
  free(text.items);
  return bytes;
}

uint64_t ep_add_file_names(LLVMModuleRef module, const ep_file_names *names) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMValueRef first = LLVMGetNamedGlobal(module, global_name);
  ep_bytes bytes = encode(names);
  LLVMValueRef header[HEADER_FIELDS];
  for (unsigned i = 0; i < HEADER_FIELDS; ++i)
    header[i] = LLVMGetAggregateElement(
        LLVMGetAggregateElement(LLVMGetInitializer(first), HEADER), i);
  header[SIZE_IN_HEADER] =
      LLVMConstInt(LLVMTypeOf(*header), bytes.count, false);
  LLVMValueRef fields[FIELDS] = {
      LLVMConstStructInContext(context, header, HEADER_FIELDS, false),
      LLVMConstStringInContext(context, (char *)bytes.items,
                               (unsigned)bytes.count, true)};
  LLVMValueRef global = ep_add_constant_like(
      first, LLVMConstStructInContext(context, fields, FIELDS, false));
  // A global that is kept by name must have one.
  LLVMSetValueName2(global, global_name, sizeof global_name - 1);

  ep_values used = ep_list_items(module, "llvm.used");
  LLVMTypeRef type = LLVMTypeOf(used.items[0]);
  EP_APPEND(used, LLVMConstBitCast(global, type));
  ep_set_list(module, "llvm.used", type, used);
  free(bytes.items);
  return ep_hash_of_file_names(global);
}

uint64_t ep_mapping_version(LLVMModuleRef module) {
  LLVMValueRef global = LLVMGetNamedGlobal(module, global_name);
  LLVMValueRef header =
      global ? LLVMGetAggregateElement(LLVMGetInitializer(global), HEADER)
             : NULL;
  LLVMValueRef version =
      header ? LLVMGetAggregateElement(header, VERSION_IN_HEADER) : NULL;
  return LLVMIsAConstantInt(version) ? LLVMConstIntGetZExtValue(version) : 0;
}
