#include "installation.h"

#include "format/format.h"
#include "format/llvm_versions.h"
#include "support/basics.h"

#include <dirent.h>
#include <errno.h>
#include <glib.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void read_settings(struct build *build) {
  const char *path = g_strdup_printf("%s/settings", build->folder);
  FILE *file = fopen(path, "re");
  if (!file)
    fail("cannot read '%s': %s; install everprof again", path, strerror(errno));

  char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
    line[strcspn(line, "\r\n")] = '\0';
    char *value = strchr(line, '=');
    if (!value)
      continue;
    *value++ = '\0';
    if (!strcmp(line, "raw_version"))
      build->raw_version = (unsigned)strtoul(value, NULL, 10);
    else if (!strcmp(line, "llvm_bin"))
      build->llvm_bin = g_strdup(value);
    else if (!strcmp(line, "target"))
      build->target = g_strdup(value);
    else if (!strcmp(line, "register_symbol"))
      build->register_symbol = g_strdup(value);
  }
  free(line);
  fclose(file);
  if (!build->raw_version || !build->llvm_bin || !build->target ||
      !build->register_symbol)
    fail("'%s' is incomplete; install everprof again", path);
}

static int is_build(const struct dirent *entry) {
  const char *name = entry->d_name;
  return !strncmp(name, "llvm-", 5) && name[5] &&
         !name[5 + strspn(name + 5, "0123456789")];
}

static struct installation read_installation(void) {
  char *self = realpath("/proc/self/exe", NULL);
  if (!self)
    fail("cannot find my own path: %s; mount /proc", strerror(errno));
  const char *prefix = g_strdup_printf("%s", dirname(dirname(self)));
  const char *root = g_strdup_printf("%s/lib/everprof", prefix);
  free(self);

  struct dirent **entries;
  int count = scandir(root, &entries, is_build, versionsort);
  if (count <= 0)
    fail("no plugin or runtime in '%s'; move the whole prefix, not only "
         "bin/everprof, or install everprof again",
         root);
  struct build *builds = allocate((size_t)count * sizeof *builds);
  for (int i = 0; i < count; ++i) {
    const char *name = entries[count - 1 - i]->d_name;
    builds[i].llvm = (unsigned)strtoul(name + 5, NULL, 10);
    builds[i].prefix = prefix;
    builds[i].folder = g_strdup_printf("%s/%s", root, name);
    read_settings(&builds[i]);
  }
  return (struct installation){builds, (size_t)count};
}

struct installation find_installation(void) {
  static struct installation found;
  if (!found.count)
    found = read_installation();
  return found;
}

const struct build *find_build(struct installation installation,
                               const char *text) {
  const char *installed = "";
  for (size_t i = 0; i < installation.count; ++i) {
    const char *name = g_strdup_printf("%u", installation.builds[i].llvm);
    if (!strcmp(text, name))
      return &installation.builds[i];
    installed = g_strdup_printf("%s%s%s", name, i ? ", " : "", installed);
  }
  fail("not installed for LLVM '%s', only for %s; choose from those, or build "
       "and install everprof with that LLVM's LLVM_DIR",
       text, installed);
}

const char *find_plugin(const struct build *build) {
  char *path = g_strdup_printf("%s/plugin-name", build->folder), *name;
  if (g_file_get_contents(path, &name, NULL, NULL))
    path = g_strdup_printf("%s/%s", build->folder, g_strchomp(name));
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    fail("'%s' is missing; install everprof again, or copy the prefix with "
         "its symbolic links",
         path);
  return path;
}

unsigned raw_version_of(unsigned llvm) {
  unsigned version = EP_OLDEST_RAW - 1;
#define TAKE_IF_REACHED(first, raw) version = llvm >= (first) ? (raw) : version;
  EP_RAW_VERSIONS(TAKE_IF_REACHED)
  return version;
}

const char *find_llvm_tool(const struct build *build, const char *tool) {
  if (build->llvm_bin &&
      !access(g_strdup_printf("%s/%s", build->llvm_bin, tool), X_OK))
    return build->llvm_bin;

  // On another machine, LLVM may be elsewhere. Distributions put a link with
  // the version in its name on PATH.
  const char *variable = getenv("PATH");
  char *path = g_strdup(variable ? variable : "");
  for (char *entry; (entry = strsep(&path, ":"));) {
    char *real =
        realpath(g_strdup_printf("%s/%s-%u", entry, tool, build->llvm), NULL);
    const char *folder = real ? g_strdup(dirname(real)) : NULL;
    free(real);
    if (folder && !access(g_strdup_printf("%s/%s", folder, tool), X_OK))
      return folder;
  }
  return NULL;
}
