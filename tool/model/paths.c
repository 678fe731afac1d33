#include "paths.h"

#include "support/files.h"

#include "source_text.h"

#include <stdlib.h>
#include <unistd.h>

/// Removes ".", ".." and repeated slashes without looking at any file, and
/// gives a path from Windows forward slashes. The current folder becomes "".
static char *tidy(const char *path) {
  char *rest = g_strdup(path), *copy = rest;
  if (is_from_windows(rest))
    g_strdelimit(rest, "\\", '/');
  GString *result = g_string_new(*rest == '/' ? "/" : "");
  size_t fixed = result->len; // What ".." cannot remove.
  for (const char *part; (part = strsep(&rest, "/"));) {
    bool is_up = !strcmp(part, "..");
    if (is_up && result->len > fixed) {
      const char *slash = strrchr(result->str + fixed, '/');
      g_string_truncate(result, slash ? (size_t)(slash - result->str) : fixed);
    } else if (*part && strcmp(part, ".") != 0 &&
               !(is_up && *result->str == '/')) {
      if (result->len && result->str[result->len - 1] != '/')
        g_string_append_c(result, '/');
      g_string_append(result, part);
      fixed = is_up ? result->len : fixed;
    }
  }
  free(copy);
  return g_string_free(result, false);
}

static bool is_rooted(const char *path) {
  return *path == '/' || is_from_windows(path);
}

/// The tidy path of `name`, which may be relative to `folder`.
static char *join(const char *folder, const char *name) {
  char *joined = is_rooted(name) || !*folder
                     ? g_strdup(name)
                     : g_strdup_printf("%s/%s", folder, name);
  char *result = tidy(joined);
  free(joined);
  return result;
}

/// With links followed, if the file exists. The caller frees it.
static char *real_path_of(const char *path) {
  char *real = realpath(path, NULL);
  return real ? real : g_strdup(path);
}

void set_root(struct paths *paths, const char *root) {
  const char *git = root ? NULL : find_upwards(".git");
  paths->root = tidy(git ? folder_of(git) : absolute(root ? root : ""));
  paths->real_root = real_path_of(paths->root);
}

/// What follows `folder` in `path`, or null if it does not lie there.
static const char *below(const char *folder, const char *path) {
  if (!lies_in(path, folder))
    return NULL;
  path += strlen(folder);
  return path + (*path == '/');
}

static const char *name_of_file(const struct paths *paths, const char *path,
                                const char *real) {
  const char *name = below(paths->real_root, real);
  if (!name)
    name = below(paths->root, path);
  return name ? name : path;
}

const char *name_from_root(const struct paths *paths, const char *path) {
  char *tidied = join(absolute(""), path), *real = real_path_of(tidied);
  const char *name = g_strdup(name_of_file(paths, tidied, real));
  g_free(tidied);
  free(real);
  return name;
}

void add_equivalence(struct paths *paths, const char *from, const char *to) {
  EP_APPEND(paths->equivalences,
            (struct equivalence){tidy(from), tidy(absolute(to))});
}

void want_sources(struct paths *paths, const char *place, const char *origin) {
  if (!paths->wanted)
    paths->wanted = g_hash_table_new(g_str_hash, g_str_equal);
  char *names[] = {tidy(absolute(place)), realpath(place, NULL)};
  if (g_hash_table_contains(paths->wanted, *names))
    return;
  struct wanted_place *it = allocate(sizeof *it);
  *it = (struct wanted_place){place, origin, false};
  EP_APPEND(paths->places, it);
  for (size_t i = 0; i < G_N_ELEMENTS(names) && names[i]; ++i)
    g_hash_table_insert(paths->wanted, names[i], it);
}

struct paths paths_like(const struct paths *paths) {
  struct paths copy = *paths;
  copy.by_name = copy.by_real_path = NULL;
  memset(&copy.changed, 0, sizeof copy.changed);
  return copy;
}

/// Applies the equivalence that matches the most of `name`; or returns null.
static char *move(const struct paths *paths, const char *name) {
  const struct equivalence *best = NULL;
  for (size_t i = 0; i < paths->equivalences.count; ++i) {
    const struct equivalence *it = &paths->equivalences.items[i];
    if ((*it->from ? lies_in(name, it->from) : !is_rooted(name)) &&
        (!best || strlen(it->from) > strlen(best->from)))
      best = it;
  }
  if (!best)
    return NULL;
  const char *rest = name + strlen(best->from);
  return join(best->to, rest + (*rest == '/'));
}

/// Where a relative name leads to a file: from the current folder, or else from
/// the binary's or one above it. If nowhere, from the current folder.
static char *find_relative(const char *name, const char *binary) {
  char *from_here = join(absolute(""), name);
  if (!access(from_here, F_OK))
    return from_here;
  char *folder = join(absolute(""), binary), *found = NULL;
  for (char *slash; !found && (slash = strrchr(folder, '/'));) {
    slash[1] = '\0';
    found = join(folder, name);
    if (access(found, F_OK))
      g_clear_pointer(&found, g_free);
    *slash = '\0';
  }
  g_free(folder);
  g_free(found ? from_here : NULL);
  return found ? found : from_here;
}

/// A build system may name each of many thousand sources.
static bool lies_in_any(const char *path, GHashTable *places) {
  char *name = g_strdup(path);
  bool is_found = false;
  for (char *slash = strchr(name, '\0'); slash; slash = strrchr(name, '/')) {
    *slash = '\0';
    struct wanted_place *place =
        g_hash_table_lookup(places, *name ? name : "/");
    if (place)
      is_found = place->has_matched = true;
  }
  g_free(name);
  return is_found;
}

static bool passes_filters(const struct paths *paths, const char *path,
                           const char *real) {
  bool is_wanted = !paths->wanted || lies_in_any(path, paths->wanted) ||
                   lies_in_any(real, paths->wanted);
  return !matches(paths->ignored, name_of_file(paths, path, real)) &&
         !matches(paths->ignored, path) && is_wanted;
}

bool would_be_wanted(const struct paths *paths, const char *path) {
  char *real = real_path_of(path);
  bool is_wanted = passes_filters(paths, path, real);
  free(real);
  return is_wanted;
}

const struct source_path *find_source(const struct paths *paths,
                                      const char *path) {
  char *tidied = tidy(path), *real = real_path_of(tidied);
  g_free(tidied);
  const struct source_path *source =
      paths->by_real_path ? g_hash_table_lookup(paths->by_real_path, real)
                          : NULL;
  free(real);
  return source;
}

void set_exclusions(const struct paths *paths, struct source_path *source,
                    struct exclusions exclusions) {
  source->exclusions = exclusions;
  *source->left_out = (struct left_out){0};
  put_in_force(source->left_out, &exclusions, paths->rules.ignores_markers);
}

static void read_source(const struct paths *paths, struct source_path *source) {
  struct bytes file;
  struct stat status;
  if (map_or_copy_file(source->path, &file)) {
    if (!stat(source->path, &status) && S_ISREG(status.st_mode) &&
        !status.st_size)
      source->on_disk = ep_exact_digest("", 0);
    return;
  }
  source->on_disk = ep_exact_digest((const char *)file.start, file.size);
  set_exclusions(paths, source,
                 find_exclusions(source->path, file, &paths->rules));
  free_mapped_or_copied(file);
}

/// Finds or adds the source that was built as `name`, and is at `path` now.
static struct source_path *source_at(struct paths *paths, const char *name,
                                     const char *path) {
  if (!paths->by_real_path)
    paths->by_real_path = g_hash_table_new(g_str_hash, g_str_equal);
  char *real = real_path_of(path);
  struct source_path *source = g_hash_table_lookup(paths->by_real_path, real);
  if (source) {
    free(real);
    return source;
  }
  source = allocate(sizeof *source);
  source->path = g_strdup(path);
  source->name = name_of_file(paths, source->path, real);
  source->number = paths->count++;
  source->is_wanted =
      passes_filters(paths, path, real) && !matches(paths->ignored, name);
  source->left_out = allocate(sizeof *source->left_out);
  if (source->is_wanted)
    read_source(paths, source);
  g_hash_table_insert(paths->by_real_path, real, source);
  return source;
}

const struct source_path *add_source(struct paths *paths, const char *path) {
  g_autofree char *tidied = tidy(path);
  return source_at(paths, tidied, tidied);
}

/// Where the source is now that a compiler knew by a tidy path. Sets
/// `depends_on_binary` if another binary could give another answer.
static char *locate(const struct paths *paths, const char *built,
                    const char *binary, bool *depends_on_binary) {
  char *path = move(paths, built);
  if (path || is_rooted(built))
    return path ? path : g_strdup(built);
  *depends_on_binary = true;
  return find_relative(built, binary);
}

struct source_path *resolve_source(struct paths *paths, struct bytes folder,
                                   struct bytes name, const char *binary) {
  if (!paths->by_name)
    paths->by_name = g_hash_table_new(g_str_hash, g_str_equal);
  char *folder_text = text_of(folder), *name_text = text_of(name);
  char *built = join(folder_text, name_text);
  char *alone = is_rooted(built) ? NULL : tidy(name_text);
  free(folder_text);
  free(name_text);
  struct source_path *source = g_hash_table_lookup(paths->by_name, built);
  if (source) {
    g_free(built);
    g_free(alone);
    return source;
  }

  bool depends_on_binary = false;
  char *path = locate(paths, built, binary, &depends_on_binary);
  // With -ffile-prefix-map=$PWD=. and a build folder below that, the name and
  // the folder are both relative to the top.
  char *other = alone && access(path, F_OK)
                    ? locate(paths, alone, binary, &depends_on_binary)
                    : NULL;
  source = other && !access(other, F_OK) ? source_at(paths, alone, other)
                                         : source_at(paths, built, path);
  g_free(other);
  g_free(alone);
  g_free(path);
  if (depends_on_binary)
    g_free(built);
  else
    g_hash_table_insert(paths->by_name, built, source);
  return source;
}
