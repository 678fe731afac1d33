#include "sources.h"

#include "cxx_api.h"
#include "edit.h"

#include <ctype.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <sys/stat.h>

struct ep_sources ep_sources_in(LLVMModuleRef module, LLVMValueRef list) {
  struct ep_sources self = {ep_read_file_names(list), .module = module};
  self.compilers_count = self.names.count;
  return self;
}

struct ep_sources ep_find_sources(LLVMModuleRef module) {
  return ep_sources_in(module,
                       LLVMGetNamedGlobal(module, EP_FILE_NAMES_GLOBAL));
}

void ep_free_sources(struct ep_sources *sources) {
  for (size_t i = 0; i < sources->names.count; ++i)
    free(sources->names.items[i]);
  for (size_t i = 0; i < sources->texts.count; ++i) {
    struct ep_text *text = sources->texts.items[i];
    if (text) {
      free(text->bytes);
      free(text->line_starts.items);
    }
    free(text);
  }
  free((void *)sources->names.items);
  free((void *)sources->texts.items);
  free(sources->by_debug_file.slots);
}

/// The caller frees the result.
static char *join(const char *start, size_t start_length, const char *separator,
                  const char *rest, size_t rest_length) {
  char *path;
  if (asprintf(&path, "%.*s%s%.*s", (int)start_length, start, separator,
               (int)rest_length, rest) < 0)
    abort();
  return path;
}

/// How many bytes two paths have in common at their ends, in whole parts.
static size_t common_ending(const char *a, const char *b) {
  size_t i = strlen(a), j = strlen(b), common = 0;
  for (size_t length = 1; i && j && a[i - 1] == b[j - 1]; ++length, --i, --j)
    if ((i == 1 || a[i - 2] == '/') && (j == 1 || b[j - 2] == '/'))
      common = length;
  return common;
}

/// A pipe or a terminal must not be read again.
static bool is_plain_file(const char *path, struct stat *status) {
  return !stat(path, status) && S_ISREG(status->st_mode);
}

/// -ffile-prefix-map changes all names but that of the module itself. With
/// `/src/a.c` as the module and `./a.c` in the list, `./b.h` is `/src/b.h`.
static char *undo_prefix_map(const struct ep_sources *self, const char *name) {
  size_t length, common = 0;
  const char *real = LLVMGetSourceFileName(self->module, &length), *mapped = "";
  for (size_t i = 1; i < self->names.count; ++i)
    if (common_ending(real, self->names.items[i]) > common)
      common = common_ending(real, mapped = self->names.items[i]);
  // The common ending may reach into the prefixes.
  size_t kept = strlen(mapped) - common;
  return common && !strncmp(name, mapped, kept)
             ? join(real, length - common, "", name + kept, strlen(name + kept))
             : NULL;
}

/// Returns null if there is no such file. The caller frees the result.
static char *find_file(const struct ep_sources *self, const char *name,
                       struct stat *status) {
  const char *folder = *name == '/' ? "" : self->names.items[0];
  char *paths[] = {join(folder, strlen(folder), "/", name, strlen(name)),
                   strdup(name), NULL},
       *found = NULL;
  if (!is_plain_file(paths[0], status))
    paths[2] = undo_prefix_map(self, name);
  for (size_t i = 0; i < 3; ++i)
    if (!found && paths[i] && is_plain_file(paths[i], status))
      found = paths[i];
    else
      free(paths[i]);
  return found;
}

/// Clang takes a lone carriage return for the end of a line too.
static void find_lines(struct ep_text *text) {
  EP_APPEND(text->line_starts, 0);
  for (size_t i = 0; i < text->size; ++i)
    if (text->bytes[i] == '\n' ||
        (text->bytes[i] == '\r' && text->bytes[i + 1] != '\n'))
      EP_APPEND(text->line_starts, i + 1);
  EP_APPEND(text->line_starts, text->size);
  for (uint32_t line = 1; line < text->line_starts.count; ++line)
    text->has_line_directive |= ep_line_directive_on(text, line) != NULL;
}

static struct ep_text *read_text(const struct ep_sources *self,
                                 const char *name) {
  struct ep_text *text = ep_allocate(1, sizeof *text);
  struct stat status;
  char *path = find_file(self, name, &status);
  FILE *file = path ? fopen(path, "rbe") : NULL;
  free(path);
  if (!file)
    return text;
  size_t room = (size_t)status.st_size + 1;
  text->bytes = ep_allocate(room, 1);
  text->size = room > 1 ? fread(text->bytes, 1, room - 1, file) : 0;
  fclose(file);
  text->digest = ep_hash_name(text->bytes, text->size);
  find_lines(text);
  return text;
}

const struct ep_text *ep_text_of(struct ep_sources *sources, uint32_t source) {
  if (source >= sources->names.count)
    return NULL;
  while (sources->texts.count <= source)
    EP_APPEND(sources->texts, NULL);
  struct ep_text **text = &sources->texts.items[source];
  if (!*text)
    *text = read_text(sources, sources->names.items[source]);
  return (*text)->bytes ? *text : NULL;
}

/// The caller frees the result.
static char *path_of(LLVMMetadataRef file) {
  unsigned folder_length, length;
  const char *folder = LLVMDIFileGetDirectory(file, &folder_length);
  const char *name = LLVMDIFileGetFilename(file, &length);
  return folder_length && length && *name != '/'
             ? join(folder, folder_length, "/", name, length)
             : join("", 0, "", name, length);
}

/// Debug information spells paths in its own way, and has its own prefix map.
static uint32_t match_path(const struct ep_sources *self, const char *path) {
  struct stat wanted, status;
  bool exists = is_plain_file(path, &wanted);
  uint32_t best = EP_NONE;
  size_t best_length = 0;
  for (uint32_t i = 1; i < self->names.count; ++i) {
    size_t length = common_ending(path, self->names.items[i]);
    char *found = length && exists
                      ? find_file(self, self->names.items[i], &status)
                      : NULL;
    bool is_other = found != NULL;
    free(found);
    if (is_other && status.st_dev == wanted.st_dev &&
        status.st_ino == wanted.st_ino)
      return i;
    if (!is_other && length > best_length) {
      best = i;
      best_length = length;
    }
  }
  return best;
}

uint32_t ep_source_of(struct ep_sources *sources, LLVMMetadataRef file) {
  // The table has 0, which is the folder's, for a file that is not listed.
  uint32_t source = ep_look_up(&sources->by_debug_file, (uintptr_t)file);
  if (source == EP_NONE) {
    char *path = path_of(file);
    source = match_path(sources, path);
    source = ep_intern(&sources->by_debug_file, (uintptr_t)file,
                       source == EP_NONE ? 0 : source);
    free(path);
  }
  return source ? source : EP_NONE;
}

uint32_t ep_add_source(struct ep_sources *sources, LLVMMetadataRef file) {
  uint32_t source = ep_source_of(sources, file);
  if (source != EP_NONE || !sources->names.count)
    return source;
  char *path = path_of(file),
       *found = find_file(sources, path, &(struct stat){0});
  if (found) {
    source = (uint32_t)sources->names.count;
    EP_APPEND(sources->names, path);
    ep_slot_for(&sources->by_debug_file, (uintptr_t)file)->index_plus_1 =
        source + 1;
  }
  free(found ? found : path);
  return source;
}

uint64_t ep_hash_base_name(const char *path, size_t length) {
  size_t start = length;
  while (start && path[start - 1] != '/' && path[start - 1] != '\\')
    --start;
  return ep_hash_name(path + start, length - start);
}

const char *ep_text_at(const struct ep_text *text,
                       struct ep_position position) {
  if (!text || !position.line || !position.column ||
      position.line >= text->line_starts.count)
    return "";
  const size_t *starts = &text->line_starts.items[position.line - 1];
  return position.column <= starts[1] - starts[0]
             ? text->bytes + starts[0] + position.column - 1
             : "";
}

static const char *skip_blanks(const char *text) {
  return text + strspn(text, " \t");
}

const char *ep_directive_on(const struct ep_text *text, uint32_t line) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  const char *at = ep_text_at(text, (struct ep_position){line, 1});
  if (line == 1 && ep_starts_with(at, byte_order_mark))
    at += sizeof byte_order_mark - 1;
  at = skip_blanks(at);
  return *at == '#' ? skip_blanks(at + 1) : NULL;
}

const char *ep_line_directive_on(const struct ep_text *text, uint32_t line) {
  const char *at = ep_directive_on(text, line);
  if (at && ep_starts_with(at, "line"))
    at = skip_blanks(at + strlen("line"));
  return at && isdigit((unsigned char)*at) ? at : NULL;
}

static bool is_continued(const struct ep_text *text, uint32_t line) {
  const size_t *starts = &text->line_starts.items[line - 1];
  size_t end = starts[1];
  while (end > starts[0] && isspace((unsigned char)text->bytes[end - 1]))
    --end;
  return end > starts[0] && text->bytes[end - 1] == '\\';
}

bool ep_is_in_definition(const struct ep_text *text, uint32_t line) {
  if (!text || line >= text->line_starts.count)
    return false;
  while (line > 1 && is_continued(text, line - 1))
    --line;
  const char *directive = ep_directive_on(text, line);
  return directive && ep_starts_with(directive, "define");
}
