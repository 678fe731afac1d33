#include "versions.h"

#include "support/files.h"

#include "source_text.h"

#include <inttypes.h>
#include <stdio.h>

const char *name_version(uint64_t exact_digest) {
  char name[EP_DIGEST_DIGITS + 1];
  snprintf(name, sizeof name, "%016" PRIx64, exact_digest);
  return g_intern_string(name);
}

/// Of the lines, each ended by a line feed, without a byte-order mark.
static bool has_sha256(const struct text *text, const char *digest) {
  static const char mark[] = "\xef\xbb\xbf";
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  for (size_t i = 0; i < text->lines.count; ++i) {
    struct bytes line = text->lines.items[i];
    if (!i && line.size >= strlen(mark) &&
        !memcmp(line.start, mark, strlen(mark)))
      take_bytes(&line, strlen(mark));
    g_checksum_update(sum, line.start, (gssize)line.size);
    g_checksum_update(sum, (const uint8_t *)"\n", 1);
  }
  return !strcmp(g_checksum_get_string(sum), digest);
}

bool is_version(const char *path, const char *version) {
  struct text text = read_text(path);
  bool is = !text.fault &&
            (strlen(version) == EP_DIGEST_DIGITS
                 ? !strcmp(version,
                           name_version(ep_exact_digest(
                               (const char *)text.file.start, text.file.size)))
                 : has_sha256(&text, version));
  free_text(&text);
  return is;
}

GString *hash_lines(const char *path) {
  struct text text = read_text(path);
  GString *hashes = g_string_sized_new(4 * text.lines.count);
  for (size_t i = 0; i < text.lines.count; ++i) {
    struct bytes line = text.lines.items[i];
    uint64_t hash = 0;
    for (size_t j = 0; j < line.size; ++j)
      hash =
          g_ascii_isspace(line.start[j]) ? hash : ep_hash(hash, line.start[j]);
    g_string_append_len(hashes, (const char *)&(uint32_t){GUINT32_TO_LE(hash)},
                        4);
  }
  free_text(&text);
  return hashes;
}

/// After an edit to comments or spaces, a compiler cache gives the old object,
/// and no new build would bring the digest up to date.
static bool is_from_cache(const char *path, struct digests built,
                          const char *binary) {
  struct stat text, linked;
  struct bytes file;
  if (stat(path, &text) || stat(binary, &linked) ||
      (linked.st_mtim.tv_sec != text.st_mtim.tv_sec
           ? linked.st_mtim.tv_sec < text.st_mtim.tv_sec
           : linked.st_mtim.tv_nsec <= text.st_mtim.tv_nsec) ||
      map_or_copy_file(path, &file))
    return false;
  bool is = ep_loose_digest((const char *)file.start, file.size) == built.loose;
  free_mapped_or_copied(file);
  return is;
}

void mark_as_changed(struct paths *paths, struct source_path *source) {
  if (!source->has_changed)
    EP_APPEND(paths->changed, source);
  source->has_changed = true;
  source->has_old_counts = paths->keeps_old_versions;
}

static const struct source_path *stand_in_for(struct paths *paths,
                                              struct source_path *source,
                                              const char *version) {
  if (!source->stand_in) {
    source->stand_in = allocate(sizeof *source->stand_in);
    *source->stand_in =
        (struct source_path){source->path, source->name, paths->count++,
                             .version = version, .left_out = source->left_out};
  }
  return source->stand_in;
}

const struct source_path *source_as_built(struct paths *paths,
                                          struct source_path *source,
                                          struct digests built,
                                          const char *binary) {
  if (!source->is_wanted || !built.exact)
    return source;
  if (source->on_disk && (source->on_disk == built.exact ||
                          is_from_cache(source->path, built, binary))) {
    source->has_several_versions |= source->has_changed;
    source->version = name_version(source->on_disk);
    return source;
  }
  const char *version = name_version(built.exact);
  source->has_several_versions |= source->version && source->version != version;
  source->version = source->version ? source->version : version;
  if (!source->on_disk)
    return source;
  mark_as_changed(paths, source);
  return paths->keeps_old_versions ? source
                                   : stand_in_for(paths, source, version);
}
