#include "names.h"

#include "support/subprocess.h"

#include <stdio.h>
#include <unistd.h>

/// A local function's name starts with its file's and a separator. Only those
/// of Objective-C have one later, within brackets.
static const char *without_file(const char *name) {
  const char *end = g_str_has_suffix(name, "]") ? strrchr(name, '[') : NULL;
  for (end = end ? end : name + strlen(name); end > name; --end)
    if (end[-1] == ':' || end[-1] == ';')
      break;
  return end;
}

/// As those of C++ and Rust are, and so that it is one line.
static bool is_mangled(const char *name) {
  return (g_str_has_prefix(name, "_Z") || g_str_has_prefix(name, "_R")) &&
         !strpbrk(name, "\r\n");
}

static const char *find_demangler(const struct build *preferred) {
  static const char tool[] = "llvm-cxxfilt";
  const char *folder = find_llvm_tool(preferred, tool);
  struct installation all = find_installation();
  for (size_t i = 0; !folder && i < all.count; ++i)
    folder = find_llvm_tool(&all.builds[i], tool);
  return folder ? g_strdup_printf("%s/%s", folder, tool) : tool;
}

/// Takes and returns a name on each line. Returns null after a message.
static char *demangle(const GString *names, const struct build *build) {
  int input = open_buffer(), output = open_buffer();
  const char *argv[] = {find_demangler(build), "--no-strip-underscore", NULL};
  char *errors = "there is no memory for them";
  bool succeeded =
      pwrite(input, names->str, names->len, 0) == (ssize_t)names->len &&
      execute(argv, input, output, &errors);
  close(input);
  char *result = close_buffer(output);
  if (succeeded)
    return result;
  free(result);
  warn("names stay mangled (%.*s); install LLVM's llvm-cxxfilt",
       (int)strcspn(errors, "\n"), errors);
  return NULL;
}

void make_readable(strings names, const struct build *build) {
  GString *mangled = g_string_new("");
  for (size_t i = 0; i < names.count; ++i)
    if (is_mangled(names.items[i] = without_file(names.items[i])))
      g_string_append_printf(mangled, "%s\n", names.items[i]);
  char *lines = mangled->len ? demangle(mangled, build) : NULL;
  g_string_free(mangled, true);
  for (size_t i = 0; i < names.count && lines; ++i)
    if (is_mangled(names.items[i]))
      names.items[i] = strsep(&lines, "\n");
}

strings readable_names(const struct model *model, const struct build *build) {
  strings names = {ep_allocate(1, sizeof(char *)), .capacity = 1};
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *source = &model->sources.items[i];
    for (size_t j = 0; j < source->functions.count; ++j)
      EP_APPEND(names, source->functions.items[j].names.items[0].name);
  }
  make_readable(names, build);
  return names;
}
