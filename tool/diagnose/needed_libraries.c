#include "needed_libraries.h"

#include "support/files.h"

#include <dirent.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *origin_of(const char *path) {
  const char *real = realpath(path, NULL);
  return folder_of(real ? real : absolute(path));
}

void add_folders(strings *folders, const char *list, const char *path) {
  char *rest = g_strdup(list ? list : "");
  for (const char *folder; (folder = strsep(&rest, ":"));) {
    size_t skip = g_str_has_prefix(folder, "$ORIGIN")     ? 7
                  : g_str_has_prefix(folder, "${ORIGIN}") ? 9
                                                          : 0;
    if (*folder)
      EP_APPEND(*folders,
                skip ? g_strdup_printf("%s%s", origin_of(path), folder + skip)
                     : folder);
  }
}

static void read_loader_settings(strings *folders, const char *pattern,
                                 int depth) {
  glob_t files;
  if (depth > 4 || glob(pattern, 0, NULL, &files))
    return;
  for (size_t i = 0; i < files.gl_pathc; ++i) {
    FILE *file = fopen(files.gl_pathv[i], "re");
    for (char line[4096]; file && fgets(line, sizeof line, file);) {
      line[strcspn(line, "#\r\n")] = '\0';
      const char *included = line + strlen("include ");
      if (g_str_has_prefix(line, "include "))
        read_loader_settings(
            folders,
            *included == '/' ? included : g_strdup_printf("/etc/%s", included),
            depth + 1);
      else if (*line == '/')
        EP_APPEND(*folders, g_strdup(line));
    }
    if (file)
      fclose(file);
  }
  globfree(&files);
}

static strings system_folders(void) {
  static strings folders;
  if (!folders.count) {
    read_loader_settings(&folders, "/etc/ld.so.conf", 0);
    add_folders(&folders,
                "/lib64:/usr/lib64:/lib:/usr/lib:/usr/aarch64-linux-gnu/lib:/"
                "usr/x86_64-linux-gnu/lib",
                "");
  }
  return folders;
}

static bool is_for_machine(const char *path, unsigned machine) {
  struct bytes file;
  if (map_file(path, &file))
    return false;
  struct linkage linkage = read_linkage(file);
  bool fits = is_linked(container_of(file)) && linkage.machine == machine;
  free(linkage.needed.items);
  unmap_file(file);
  return fits;
}

/// Windows does not mind the case of a name.
static const char *spelled_as_in(const char *folder, const char *name) {
  DIR *entries = opendir(folder);
  if (!entries)
    return name;
  for (const struct dirent *entry; (entry = readdir(entries));)
    if (!strcasecmp(entry->d_name, name))
      name = g_strdup(entry->d_name);
  closedir(entries);
  return name;
}

static const char *find_in(strings folders, const char *name,
                           unsigned machine) {
  for (size_t i = 0; i < folders.count; ++i) {
    const char *folder = folders.items[i];
    char *path = g_strdup_printf("%s/%s", folder,
                                 machine ? name : spelled_as_in(folder, name));
    const char *real =
        is_for_machine(path, machine) ? realpath(path, NULL) : NULL;
    free(path);
    if (real)
      return real;
  }
  return NULL;
}

const char *find_library(const char *name, const char *path,
                         const struct linkage *linkage, strings inherited,
                         strings extra) {
  unsigned machine = linkage->machine;
  if (strchr(name, '/'))
    return is_for_machine(name, machine) ? name : NULL;
  strings own = {0};
  add_folders(&own, machine ? getenv("LD_LIBRARY_PATH") : "$ORIGIN", path);
  add_folders(&own, linkage->runpath, path);
  const strings order[] = {linkage->runpath ? (strings){0} : inherited, own,
                           extra, machine ? system_folders() : (strings){0}};
  const char *found = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(order) && !found; ++i)
    found = find_in(order[i], name, machine);
  free(own.items);
  return found;
}
