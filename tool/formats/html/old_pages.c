#include "old_pages.h"

#include "site.h"
#include "support/files.h"

#include <errno.h>
#include <unistd.h>

static bool is_page(const char *path) {
  struct stat status;
  return g_str_has_suffix(path, ".html") && !lstat(path, &status) &&
         S_ISREG(status.st_mode);
}

/// Our pages end with a script at the top of the report's folder.
static bool is_ours(const char *path, const char *place) {
  g_autofree char *way_up = way_up_from(place);
  g_autoptr(GString) ending = g_string_new("");
  g_string_printf(ending,
                  "<script src=\"%ssource.js\"></script>\n</body>\n</html>\n",
                  way_up);
  struct bytes file;
  if (map_file(path, &file))
    return false;
  bool is =
      file.size > ending->len &&
      !memcmp(file.start + file.size - ending->len, ending->str, ending->len);
  unmap_file(file);
  return is;
}

/// With the folders that this leaves empty, below the first `top` bytes.
static void remove_page(char *path, size_t top) {
  if (unlink(path) && errno != ENOENT)
    leave_out("cannot remove '%s', a page of an earlier report: %s; remove it "
              "yourself",
              path, strerror(errno));
  do
    *strrchr(path, '/') = '\0';
  while (strlen(path) > top && !rmdir(path));
}

void remove_old_pages(const char *folder, GHashTable *places) {
  static const char *const parts[] = {"coverage", "other"};
  size_t top = strlen(folder) + 1;
  strings pages = {0};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); ++i) {
    g_autofree char *part = g_strconcat(folder, "/", parts[i], NULL);
    if (is_folder(part))
      find_files(part, is_page, &pages);
  }
  for (enum view it = 0; it < VIEWS; ++it) {
    char *path = g_strconcat(folder, "/", view_names[it], ".html", NULL);
    if (is_page(path))
      EP_APPEND(pages, path);
  }
  for (size_t i = 0; i < pages.count; ++i) {
    g_autofree char *path = (char *)pages.items[i];
    if (!g_hash_table_contains(places, path + top) && is_ours(path, path + top))
      remove_page(path, top);
  }
  free((void *)pages.items);
}
