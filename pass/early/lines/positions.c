#include "positions.h"

#include "ir/cxx_api.h"
#include "ir/edit.h"

#include <ctype.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

/// A line of the function, and what `#line` has called it.
struct ep_renamed_line {
  uint64_t file_name;
  uint32_t number, line;
};

struct ep_line_span {
  uint32_t first, last;
};

static int compare_renamed(const void *left, const void *right) {
  const struct ep_renamed_line *a = left, *b = right;
  int order = EP_COMPARE(a->file_name, b->file_name);
  order = order ? order : EP_COMPARE(a->number, b->number);
  return order ? order : EP_COMPARE(a->line, b->line);
}

static uint64_t hash_name_of(LLVMMetadataRef file) {
  unsigned length;
  const char *name = LLVMDIFileGetFilename(file, &length);
  return ep_hash_base_name(name, length);
}

static void list_renamed_lines(struct ep_locator *self) {
  const struct ep_region *skipped = self->mapping->regions.items,
                         *end = EP_END(self->mapping->regions);
  struct ep_renamed_line it = {hash_name_of(self->file),
                               self->first_line - self->line_shift,
                               self->first_line};
  for (; it.line <= self->last_line && it.line < self->text->line_starts.count;
       ++it.line, ++it.number) {
    while (skipped < end && (skipped->kind != EP_SKIPPED || skipped->file ||
                             skipped->end.line <= it.line))
      ++skipped;
    const char *directive = ep_line_directive_on(self->text, it.line);
    if (!directive || (skipped < end && skipped->start.line < it.line)) {
      EP_APPEND(self->renamed_lines, it);
      continue;
    }
    char *name;
    it.number = (uint32_t)strtoul(directive, &name, 10) - 1;
    name += strspn(name, " \t");
    if (*name++ == '"')
      it.file_name = ep_hash_base_name(name, strcspn(name, "\"\n"));
  }
  EP_SORT(self->renamed_lines, compare_renamed);
}

/// Of the lines with that name and number that have a token at the column, this
/// takes the first that is not before the latest, or else the last.
static uint32_t find_renamed_line(struct ep_locator *self, LLVMMetadataRef file,
                                  struct ep_position position) {
  const struct ep_renamed_line *all = self->renamed_lines.items;
  struct ep_renamed_line key = {hash_name_of(file), position.line,
                                self->latest_line};
  size_t count = self->renamed_lines.count;
  size_t start = ep_lower_bound(&key, all, count, sizeof key, compare_renamed);
  for (int step = 1; step >= -1; step -= 2)
    for (size_t i = start - (step < 0);
         i < count && all[i].file_name == key.file_name &&
         all[i].number == key.number;
         i += (size_t)step) {
      char first = *ep_text_at(
          self->text, (struct ep_position){all[i].line, position.column});
      if (first && !isspace((unsigned char)first))
        return self->latest_line = all[i].line;
    }
  return 0;
}

/// A file that is included in a function is one of the mapping's, like a macro.
static bool is_included(const struct ep_locator *self, struct ep_place place) {
  uint32_t file = ep_look_up(&self->widest_files, place.source);
  return file != EP_NONE && self->spans[file].first <= place.position.line &&
         place.position.line <= self->spans[file].last;
}

struct ep_place ep_locate(struct ep_locator *locator,
                          LLVMValueRef instruction) {
  const struct ep_place nowhere = {.source = EP_NONE};
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  if (!location)
    return nowhere;
  while (LLVMDILocationGetInlinedAt(location))
    location = LLVMDILocationGetInlinedAt(location);
  LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
  struct ep_place place = {
      locator->source,
      {LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location)}};
  if (!file || !place.position.line)
    return nowhere;

  uint32_t line = locator->renamed_lines.count
                      ? find_renamed_line(locator, file, place.position)
                  : file == locator->file ? place.position.line
                                          : 0;
  // Code from other lines is that of default initialisers.
  if (locator->first_line <= line && line <= locator->last_line) {
    place.position.line = line;
    return place;
  }
  place.source = ep_source_of(locator->sources, file);
  return place.source != locator->source && is_included(locator, place)
             ? place
             : nowhere;
}

static void find_spans(struct ep_locator *self) {
  const struct ep_mapping *mapping = self->mapping;
  self->spans = ep_allocate(mapping->files.count, sizeof *self->spans);
  for (size_t i = mapping->regions.count; i--;) {
    const struct ep_region *it = &mapping->regions.items[i];
    struct ep_line_span *span = &self->spans[it->file];
    span->first = it->start.line;
    span->last = span->last > it->end.line ? span->last : it->end.line;
  }
  for (uint32_t i = 1; i < mapping->files.count; ++i) {
    uint32_t source = mapping->files.items[i];
    struct ep_line_span widest =
        self->spans[ep_intern(&self->widest_files, source, i)];
    if (self->spans[i].last - self->spans[i].first > widest.last - widest.first)
      ep_slot_for(&self->widest_files, source)->index_plus_1 = i + 1;
  }
}

/// The line of the opening brace. A constructor has regions before that too.
static uint32_t line_of_body(const struct ep_mapping *mapping) {
  const struct ep_region *body = mapping->regions.items;
  for (const struct ep_region *it = body;
       it != EP_END(mapping->regions) && !it->file; ++it)
    if (ep_is_before(body->end, it->end))
      body = it;
  return body->start.line;
}

static bool is_in_macro(const struct ep_mapping *mapping) {
  const struct ep_region *first = mapping->regions.items;
  // From clang 19 on, the regions in a system header's macro are empty.
  return !ep_compare_positions(first->start, first->end) ||
         (first->kind == EP_EXPANSION &&
          (mapping->regions.count == 1 || first[1].file));
}

static enum ep_note check_locations(struct ep_locator *self,
                                    LLVMValueRef function) {
  bool has_lines = false, has_columns = false, has_own_code = false;
  EP_FOR_EACH_INSTRUCTION (it, function) {
    if (!LLVMGetDebugLocLine(it))
      continue;
    has_lines = true;
    has_columns |= LLVMGetDebugLocColumn(it) != 0;
    if (has_own_code && !LLVMIsAReturnInst(it))
      continue;
    bool is_own = ep_locate(self, it).source != EP_NONE;
    has_own_code |= is_own;
    // With no text to read, this is the only sign of a `#line`.
    if (!is_own && !self->text && LLVMIsAReturnInst(it))
      return EP_OTHER_LOCATIONS;
  }
  self->latest_line = 0;
  return !has_lines      ? EP_MEASURED
         : !has_columns  ? EP_NO_COLUMNS
         : !has_own_code ? EP_OTHER_LOCATIONS
                         : EP_MEASURED;
}

enum ep_note ep_make_locator(struct ep_locator *locator, LLVMValueRef function,
                             const struct ep_mapping *mapping,
                             struct ep_sources *sources) {
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
  uint32_t source = mapping->files.items[0];
  *locator =
      (struct ep_locator){sources, source, ep_text_of(sources, source),
                          LLVMDIScopeGetFile(subprogram), .mapping = mapping};
  find_spans(locator);
  if (locator->text ? ep_is_in_definition(locator->text, locator->spans->first)
                    : ep_source_of(sources, locator->file) != source)
    return EP_OTHER_LOCATIONS;

  bool has_directive = locator->text && locator->text->has_line_directive;
  // What OpenMP has outlined is said to start at the pragma above its body.
  bool is_outlined =
      strstr(LLVMGetValueName2(function, &(size_t){0}), "omp_outlined");
  if (has_directive)
    locator->line_shift =
        line_of_body(mapping) - is_outlined - ep_line_of_body(subprogram);
  struct ep_line_span span = locator->spans[0];
  uint32_t heading = LLVMDISubprogramGetLine(subprogram) + locator->line_shift;
  locator->first_line =
      heading && heading < span.first && !is_outlined ? heading : span.first;
  // The regions of a function in a macro's argument do not say where it ends.
  locator->is_in_macro = span.first == span.last && is_in_macro(mapping);
  locator->last_line = locator->is_in_macro ? UINT32_MAX - 1 : span.last;
  if (has_directive)
    list_renamed_lines(locator);
  return check_locations(locator, function);
}

void ep_free_locator(struct ep_locator *locator) {
  free(locator->renamed_lines.items);
  free(locator->widest_files.slots);
  free(locator->spans);
}
