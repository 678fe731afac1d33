#include "origins.h"

#include "database.h"

#include "support/files.h"

#include <zlib.h>

/// It is 0 for a test's folder, whose random name is enough.
static uint32_t checksum_of_file(const char *path) {
  struct bytes file;
  if (map_file(path, &file))
    return 0;
  // In pieces, so that a huge profile never is in memory at once.
  enum { PIECE = 1 << 24 };
  uLong sum = 0;
  for (size_t at = 0; at < file.size; at += PIECE) {
    struct bytes piece = {file.start + at, MIN(PIECE, file.size - at)};
    sum = crc32_z(sum, piece.start, piece.size);
    unmap_file(piece);
  }
  return (uint32_t)sum;
}

static strings real_paths(const struct recorded *recorded) {
  strings all = {0};
  for (size_t i = 0; i < recorded->profiles.count + recorded->tests.count;
       ++i) {
    const char *real =
        realpath(i < recorded->profiles.count
                     ? recorded->profiles.items[i]
                     : recorded->tests.items[i - recorded->profiles.count],
                 NULL);
    if (real)
      EP_APPEND(all, real);
  }
  return all;
}

static char *real_folder_of(const char *path) {
  return realpath(absolute(folder_of(path)), NULL);
}

origins find_origins(const char *saved, const struct recorded *recorded) {
  origins found = {0};
  g_autofree char *folder = real_folder_of(saved);
  strings paths = real_paths(recorded);
  for (size_t i = 0; folder && i < paths.count; ++i)
    if (lies_in(paths.items[i], folder))
      EP_APPEND(found, (struct origin){paths.items[i] + strlen(folder) +
                                           (folder[1] != 0),
                                       checksum_of_file(paths.items[i])});
  free((void *)paths.items);
  return found;
}

enum overlap overlap_with(struct origin_index *index, const char *saved) {
  if (!index->checksums) {
    index->checksums = g_hash_table_new(g_str_hash, g_str_equal);
    strings paths = real_paths(index->recorded);
    for (size_t i = 0; i < paths.count; ++i)
      g_hash_table_insert(index->checksums, (char *)paths.items[i],
                          GSIZE_TO_POINTER(SIZE_MAX));
    free((void *)paths.items);
  }
  g_autofree char *folder = real_folder_of(saved);
  if (!folder || !g_hash_table_size(index->checksums) ||
      !is_saved_report(saved))
    return NO_OVERLAP;
  struct database database = open_database(saved, SQLITE_OPEN_READONLY);
  sqlite3_stmt *row = prepare(&database, "SELECT path, checksum FROM origins");
  size_t all = 0, present = 0, same = 0;
  for (; next_row(&database, row); ++all) {
    g_autofree char *path = g_build_filename(folder, text_at(row, 0), NULL);
    void *key, *sum;
    if (!g_hash_table_lookup_extended(index->checksums, path, &key, &sum))
      continue;
    if (GPOINTER_TO_SIZE(sum) == SIZE_MAX)
      g_hash_table_insert(index->checksums, key,
                          sum = GSIZE_TO_POINTER(checksum_of_file(path)));
    ++present;
    same += GPOINTER_TO_SIZE(sum) == (size_t)sqlite3_column_int64(row, 1);
  }
  sqlite3_finalize(row);
  close_database(&database);
  return !present ? NO_OVERLAP : same == all ? MADE_FROM_THEM : SOME_OVERLAP;
}
