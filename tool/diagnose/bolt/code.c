#include "code.h"

#include "base/base.h"

#include <search.h>
#include <stdlib.h>

static const struct segment *find_segment(const struct code *code,
                                          uint32_t *index) {
  const struct segment *it = code->segments.items;
  for (; *index >= it->bytes.size / 4; ++it)
    *index -= (uint32_t)(it->bytes.size / 4);
  return it;
}

uint32_t word_at(const struct code *code, uint32_t index) {
  if (index >= code->count)
    return 0;
  const struct segment *segment = find_segment(code, &index);
  return ep_load32(segment->bytes.start + 4 * (size_t)index);
}

uint64_t address_of(const struct code *code, uint32_t index) {
  const struct segment *segment = find_segment(code, &index);
  return segment->address + 4 * (uint64_t)index;
}

uint32_t index_of(const struct code *code, uint64_t address) {
  uint64_t first = 0;
  for (size_t i = 0; i < code->segments.count && address % 4 == 0; ++i) {
    const struct segment *it = &code->segments.items[i];
    if ((address - it->address) / 4 < it->bytes.size / 4)
      return (uint32_t)(first + (address - it->address) / 4);
    first += it->bytes.size / 4;
  }
  return NOWHERE;
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const struct function *)a)->name,
                ((const struct function *)b)->name);
}

/// Of several symbols in one place, a global one is the best name, and so last.
static int by_start(const void *left, const void *right) {
  const struct fragment *a = left, *b = right;
  if (a->start != b->start)
    return a->start < b->start ? -1 : 1;
  return b->function->is_local - a->function->is_local;
}

/// The length of a symbol's name without what BOLT has added: a suffix for the
/// fragment and, if it is a local function's, a file and a number.
static size_t original_length(const char *name, bool *is_entry) {
  const char *cold = strstr(name, ".cold."), *warm = strstr(name, ".warm"),
             *old = strstr(name, ".org.");
  const char *end = cold ? cold : warm ? warm : old;
  *is_entry = !end || end == old;
  return ep_min(end ? (size_t)(end - name) : SIZE_MAX, strcspn(name, "/"));
}

static void read_fragments(const struct object *object, struct code *code) {
  size_t locals = count_local_symbols(object->file);
  void *functions = NULL;
  for (size_t i = 0; i < object->symbols.count; ++i) {
    const struct symbol *symbol = &object->symbols.items[i];
    struct fragment fragment = {.start = index_of(code, symbol->address)};
    // The rest mark code, data, sections, and BOLT's range of hot text.
    if (!symbol->is_defined || fragment.start == NOWHERE ||
        strchr("$.", *symbol->name) || g_str_has_prefix(symbol->name, "__hot_"))
      continue;
    struct function *function = allocate(sizeof *function);
    function->name = g_strdup_printf(
        "%.*s", (int)original_length(symbol->name, &fragment.is_entry),
        symbol->name);
    function->is_local = true;
    struct function **found = tsearch(function, &functions, by_name);
    fragment.function = found ? *found : function;
    fragment.function->is_local &= i < locals;
    EP_APPEND(code->fragments, fragment);
  }
  if (code->fragments.count)
    qsort(code->fragments.items, code->fragments.count,
          sizeof *code->fragments.items, by_start);
}

bool read_code(const struct object *object, struct code *code) {
  *code = (struct code){0};
  uint64_t count = 0;
  struct segment segment;
  for (unsigned i = 0; read_code_segment(object->file, i, &segment); ++i) {
    EP_APPEND(code->segments, segment);
    count += segment.bytes.size / 4;
    if (!segment.bytes.start || count > INT32_MAX)
      return false;
  }
  code->count = (uint32_t)count;
  read_fragments(object, code);
  return true;
}

const struct fragment *fragment_at(const struct code *code, uint32_t index) {
  size_t low = 0, high = code->fragments.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (code->fragments.items[middle].start <= index)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &code->fragments.items[low - 1] : NULL;
}
