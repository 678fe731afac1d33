#include "use.h"

#include "abi.h"
#include "ir/cxx_api.h"
#include "ir/edit.h"
#include "ir/target.h"
#include "profdata.h"
#include "weights.h"

#include <fcntl.h>
#include <inttypes.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void with_profile(LLVMModuleRef module, const char *path,
                         void (*work)(LLVMModuleRef module,
                                      const struct ep_profdata *profile)) {
  int fd =
      ep_target_of(module) == EP_GPU ? -1 : open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return;
  struct stat status;
  size_t size = fstat(fd, &status) ? 0 : (size_t)status.st_size;
  void *bytes =
      size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
  close(fd);
  if (bytes == MAP_FAILED)
    return;
  struct ep_profdata profile;
  if (ep_open_profdata(bytes, size, &profile))
    work(module, &profile);
  munmap(bytes, size);
}

struct text {
  const char *start;
  size_t length;
};

static bool is_separator(char c) { return c == '/' || c == '\\'; }

static struct text base_of(struct text path) {
  struct text base = {path.start + path.length, 0};
  for (; base.start > path.start && !is_separator(base.start[-1]); --base.start)
    ++base.length;
  return base;
}

/// How many parts two paths have in common at their ends, and one more if they
/// are equal.
static size_t likeness(struct text a, struct text b) {
  size_t parts = 0;
  while (a.length && b.length &&
         a.start[a.length - 1] == b.start[b.length - 1]) {
    --a.length, --b.length;
    parts += (!a.length || is_separator(a.start[a.length - 1])) &&
             (!b.length || is_separator(b.start[b.length - 1]));
    parts += !a.length && !b.length;
  }
  return parts;
}

/// The profile names a static function `PATH;NAME`, or with a colon before
/// LLVM 18. Returns the path, if it ends in `base`.
static struct text path_in(const struct ep_profdata_entry *entry,
                           struct text base) {
  const char *end = entry->name + entry->name_length;
  for (const char *at = entry->name;
       (at = memmem(at, (size_t)(end - at), base.start, base.length)); ++at) {
    const char *after = at + base.length;
    if (after < end && (*after == ';' || *after == ':'))
      return (struct text){entry->name, (size_t)(after - entry->name)};
  }
  return (struct text){0};
}

/// The profile may come from a checkout at another path. So the module takes
/// the name of the source in the profile that is most like its own. Debug
/// information does not follow that name.
static void adopt_source_name(LLVMModuleRef module,
                              const struct ep_profdata *profile) {
  struct text own, best = {0};
  own.start = LLVMGetSourceFileName(module, &own.length);
  struct text base = base_of(own);
  size_t most = 0;
  struct ep_profdata_cursor cursor = {0};
  for (struct ep_profdata_entry entry;
       base.length && ep_next_entry(profile, &cursor, &entry);) {
    struct text path = path_in(&entry, base);
    size_t parts = likeness(path, own);
    if (parts > most) {
      most = parts;
      best = path;
    }
  }
  if (most)
    LLVMSetSourceFileName(module, best.start, best.length);
}

static uint64_t name_hash_of(LLVMValueRef function,
                             const struct ep_profdata *profile) {
  struct text name, path;
  name.start = LLVMGetValueName2(function, &name.length);
  // This byte keeps a symbol from getting a prefix.
  if (*name.start == '\1')
    name = (struct text){name.start + 1, name.length - 1};
  if (LLVMGetLinkage(function) != LLVMInternalLinkage &&
      LLVMGetLinkage(function) != LLVMPrivateLinkage)
    return ep_hash_name(name.start, name.length);
  path.start =
      LLVMGetSourceFileName(LLVMGetGlobalParent(function), &path.length);
  if (!(profile->version & EP_KIND_IR))
    path = base_of(path);
  size_t length = path.length + 1 + name.length;
  char *text = ep_allocate(length, 1);
  memcpy(text, path.start, path.length);
  memcpy(text + path.length + 1, name.start, name.length);
  text[path.length] = ';';
  if (!ep_find_entry(profile, ep_hash_name(text, length),
                     &(struct ep_profdata_entry){0}))
    text[path.length] = ':';
  uint64_t hash = ep_hash_name(text, length);
  free(text);
  return hash;
}

/// Corrects each function that has got counts, and lists all for `everprof
/// pgo-check`. No global would do for that, since the program would load it.
static void review_functions(LLVMModuleRef module,
                             const struct ep_profdata *profile) {
  char *text;
  size_t size;
  FILE *list = ep_check_memory(open_memstream(&text, &size));
  fputs(ep_target_of(module) == EP_WINDOWS
            ? ".section " EP_PROFILE_USE_COFF ",\"drD\"\n"
            : ".section " EP_PROFILE_USE_ELF ",\"\",%progbits\n",
        list);
  for (LLVMValueRef it = LLVMGetFirstFunction(module); it;
       it = LLVMGetNextFunction(it)) {
    if (LLVMIsDeclaration(it) || ep_has_attribute(it, "noprofile") ||
        ep_has_attribute(it, "naked"))
      continue;
    uint64_t hash = name_hash_of(it, profile);
    struct ep_profdata_entry entry;
    bool has_counts =
        ep_has_entry_count(it) && ep_find_entry(profile, hash, &entry);
    if (has_counts && profile->version & EP_KIND_IR)
      ep_correct_weights(it, profile, entry);
    fprintf(list, ".quad 0x%" PRIx64 "\n", (hash & ~UINT64_C(1)) | has_counts);
  }
  fputs(".text\n", list);
  if (fclose(list))
    abort();
  if (ep_target_of(module) != EP_UNSUPPORTED)
    LLVMAppendModuleInlineAsm(module, text, size);
  free(text);
}

static void prepare(LLVMModuleRef module, const struct ep_profdata *profile) {
  // Clang itself has applied a coverage profile, whose names have no folder.
  if (profile->version & EP_KIND_IR)
    adopt_source_name(module, profile);
  else
    review_functions(module, profile);
}

void ep_prepare_for_profile(LLVMModuleRef module, const char *path) {
  with_profile(module, path, prepare);
}

void ep_finish_with_profile(LLVMModuleRef module, const char *path) {
  with_profile(module, path, review_functions);
}
