#include "shards.h"

#include "model/versions.h"
#include "support/terminal.h"

#include "source_text.h"

static int by_most_parts(const void *left, const void *right) {
  const struct shard *a = *(struct shard *const *)left,
                     *b = *(struct shard *const *)right;
  int order = EP_COMPARE(b->parts.count, a->parts.count);
  return order ? order : strcmp(a->path, b->path);
}

/// A union and its own shards would count twice.
static void drop_repeats(shards *all) {
  EP_SORT(*all, by_most_parts);
  GHashTable *owners = g_hash_table_new(g_str_hash, g_str_equal);
  size_t kept = 0, repeats = 0;
  const char *repeat = NULL;
  for (size_t i = 0; i < all->count; ++i) {
    struct shard *it = all->items[i];
    const struct shard *owner = NULL;
    size_t known = 0;
    for (size_t j = 0; j < it->parts.count; ++j) {
      const struct shard *other =
          g_hash_table_lookup(owners, it->parts.items[j]);
      known += other != NULL;
      owner = other ? other : owner;
    }
    if (owner && known == it->parts.count)
      repeat = repeats++ ? repeat : it->path;
    else if (owner)
      leave_out("'%s' and '%s' are unions with some of the same shards, so the "
                "first is left out; give the shards themselves",
                it->path, owner->path);
    else
      all->items[kept++] = it;
    for (size_t j = 0; !owner && j < it->parts.count; ++j)
      g_hash_table_insert(owners, (char *)it->parts.items[j], it);
  }
  all->count = kept;
  g_hash_table_destroy(owners);
  if (repeats)
    warn("what is in %zu saved report%s, such as '%s', is in another too, and "
         "counts once",
         repeats, plural(repeats), repeat);
}

/// What one shard has of one source.
struct claim {
  struct source_path *file;
  struct shard *shard;
  struct saved_source *saved;
};

static int by_version(const void *left, const void *right) {
  const struct claim *a = left, *b = right;
  int order = EP_COMPARE(a->file->number, b->file->number);
  if (!order)
    order = g_strcmp0(a->saved->digest, b->saved->digest);
  return order ? order : strcmp(a->shard->path, b->shard->path);
}

static bool is_on_disk(const struct source_path *file, const char *version) {
  return file->on_disk && (version == name_version(file->on_disk) ||
                           (strlen(version) != EP_DIGEST_DIGITS &&
                            is_version(file->path, version)));
}

/// The first claim of the version on disk, or else of the commonest; or null if
/// no version is known. Those of the version on disk all get its usual name.
static const struct claim *choose_version(const struct claim *first,
                                          const struct claim *end) {
  const struct claim *best = NULL;
  size_t most = 0;
  for (const struct claim *it = first, *next = it; it < end; it = next) {
    const char *version = it->saved->digest;
    bool is_current = version && is_on_disk(it->file, version);
    for (; next < end && next->saved->digest == version; ++next)
      if (is_current)
        next->saved->digest = name_version(it->file->on_disk);
    size_t votes = is_current ? SIZE_MAX : (size_t)(next - it);
    if (version && votes > most) {
      best = it;
      most = votes;
    }
  }
  return best;
}

/// All the claims are of one source.
static void settle_source(struct paths *paths, bool has_binaries,
                          const struct claim *first, const struct claim *end) {
  struct source_path *file = first->file;
  // Of a source that a shard's filters left out, it has only scraps.
  bool is_included = has_binaries;
  for (const struct claim *it = first; it < end; ++it)
    is_included |= it->saved->is_included;
  file->is_wanted &= is_included;
  if (!file->is_wanted)
    return;

  const struct claim *chosen = choose_version(first, end);
  if (!chosen)
    return;
  // Profiles are taken to be of the text on disk.
  const char *on_disk = file->on_disk ? name_version(file->on_disk) : NULL;
  const char *digest =
      on_disk && has_binaries ? on_disk : chosen->saved->digest;
  file->version = digest;
  if (digest == chosen->saved->digest)
    file->line_hashes = chosen->saved->line_hashes;
  if (digest != on_disk)
    set_exclusions(paths, file, chosen->saved->exclusions);
  if (digest != on_disk && on_disk) {
    mark_as_changed(paths, file);
    for (const struct claim *it = first; it < end && !paths->keeps_old_versions;
         ++it)
      add_hash(&it->shard->outdated, file->number);
    if (!paths->keeps_old_versions)
      return;
  }

  enum { MOST_NAMED = 5 };
  GString *names = g_string_new("");
  size_t count = 0;
  for (const struct claim *it = first; it < end; ++it)
    // Without the text, versions of the two formats cannot be compared.
    if (it->saved->digest && it->saved->digest != digest &&
        (on_disk || strlen(it->saved->digest) == strlen(digest))) {
      add_hash(&it->shard->outdated, file->number);
      if (count++ < MOST_NAMED)
        g_string_append_printf(names, "%s'%s'", names->len ? ", " : "",
                               it->shard->path);
    }
  if (count)
    leave_out(
        "%s%s measured another version of '%s' than %s, so what ran there "
        "is left out; make all shards from one commit",
        names->str,
        count > MOST_NAMED
            ? g_strdup_printf(" and %zu more", count - MOST_NAMED)
            : "",
        file->name,
        digest == on_disk ? "the one on disk"
                          : g_strdup_printf("'%s'", chosen->shard->path));
  g_string_free(names, true);
}

static void settle_sources(struct paths *paths, const shards *all,
                           bool has_binaries) {
  EP_LIST(struct claim) claims = {0};
  for (size_t i = 0; i < all->count; ++i) {
    struct shard *it = all->items[i];
    for (size_t j = 0; j < it->sources.count; ++j)
      EP_APPEND(claims, (struct claim){it->legend.sources.items[j], it,
                                       &it->sources.items[j]});
  }
  EP_SORT(claims, by_version);
  for (size_t first = 0, end = 0; first < claims.count; first = end) {
    while (end < claims.count &&
           claims.items[end].file == claims.items[first].file)
      ++end;
    settle_source(paths, has_binaries, &claims.items[first],
                  &claims.items[end]);
  }
  free(claims.items);
}

shards read_shards(struct request *request, strings paths, bool has_binaries) {
  shards all = {0};
  for (size_t i = 0; i < paths.count; ++i) {
    show_progress("Reading saved reports", i, paths.count);
    struct shard *shard = allocate(sizeof *shard);
    shard->path = paths.items[i];
    const char *fault =
        read_shard(shard, &request->paths, request->wants_tests);
    if (fault) {
      leave_out("cannot read '%s': %s; it is left out", shard->path, fault);
      free(shard);
    } else {
      EP_APPEND(all, shard);
    }
  }
  drop_repeats(&all);
  settle_sources(&request->paths, &all, has_binaries);
  return all;
}
