#include "shard.h"

#include "database.h"
#include "support/files.h"

#include <unistd.h>

static const char damaged[] = "it is damaged";

static uint64_t number_at(sqlite3_stmt *row, int column) {
  return (uint64_t)sqlite3_column_int64(row, column);
}

struct shard_reader {
  struct shard *shard;
  struct paths *paths;
  struct database database;
  uint64_t version, checksum;
  struct table test_table;
  EP_LIST(test_set) tests;
};

static void for_each_row(struct shard_reader *self, const char *query,
                         void (*take)(struct shard_reader *,
                                      sqlite3_stmt *row)) {
  sqlite3_stmt *statement = prepare(&self->database, query);
  while (next_row(&self->database, statement))
    take(self, statement);
  sqlite3_finalize(statement);
}

static void take_version(struct shard_reader *self, sqlite3_stmt *row) {
  self->version = number_at(row, 0);
  self->shard->legend.lacks_links = self->version < 4;
}

static void take_checksum(struct shard_reader *self, sqlite3_stmt *row) {
  self->checksum = number_at(row, 0);
}

static void take_part(struct shard_reader *self, sqlite3_stmt *row) {
  EP_APPEND(self->shard->parts, g_intern_string(text_at(row, 0)));
}

/// Returns whether the ID is new, as it must be.
static bool add_id(struct shard_reader *self, struct table *table, uint64_t id,
                   size_t next) {
  if (index_for(table, id, next) != next)
    self->database.fault = damaged;
  return !self->database.fault;
}

static struct bytes bytes_of(const char *text) {
  return (struct bytes){(const uint8_t *)text, strlen(text)};
}

static void take_source(struct shard_reader *self, sqlite3_stmt *row) {
  struct legend *legend = &self->shard->legend;
  if (!add_id(self, &legend->source_table, number_at(row, 0),
              legend->sources.count))
    return;
  EP_APPEND(legend->sources,
            resolve_source(self->paths, bytes_of(self->paths->root),
                           bytes_of(text_at(row, 1)), self->shard->path));
  const char *digest = text_at(row, 3);
  EP_APPEND(self->shard->sources,
            (struct saved_source){*digest ? g_intern_string(digest) : NULL,
                                  .is_included = number_at(row, 2)});
}

static void take_exclusion(struct shard_reader *self, sqlite3_stmt *row) {
  size_t index =
      find_index(self->shard->legend.source_table, number_at(row, 0));
  uint64_t first = number_at(row, 2), last = number_at(row, 3);
  if (index == NOT_FOUND || !first || first > last || last > MAX_LINE ||
      number_at(row, 1) >= EXCLUSIONS) {
    self->database.fault = damaged;
    return;
  }
  struct exclusions *it = &self->shard->sources.items[index].exclusions;
  add_line_range(&it->of[number_at(row, 1)],
                 (struct line_range){(uint32_t)first, (uint32_t)last});
}

static void take_line_hashes(struct shard_reader *self, sqlite3_stmt *row) {
  size_t index =
      find_index(self->shard->legend.source_table, number_at(row, 0));
  struct bytes blob = {.start = sqlite3_column_blob(row, 1)};
  blob.size = (size_t)sqlite3_column_bytes(row, 1);
  if (index != NOT_FOUND && blob.size)
    self->shard->sources.items[index].line_hashes =
        (struct bytes){(uint8_t *)text_of(blob), blob.size};
}

static void take_module(struct shard_reader *self, sqlite3_stmt *row) {
  EP_APPEND(self->shard->modules,
            (struct saved_module){g_intern_string(text_at(row, 0)),
                                  sqlite3_column_int64(row, 1),
                                  sqlite3_column_int64(row, 2)});
}

static void take_test(struct shard_reader *self, sqlite3_stmt *row) {
  if (add_id(self, &self->test_table, number_at(row, 0), self->tests.count))
    EP_APPEND(self->tests, test_named(text_at(row, 1)));
}

static void take_member(struct shard_reader *self, sqlite3_stmt *row) {
  struct legend *legend = &self->shard->legend;
  size_t test = find_index(self->test_table, number_at(row, 1));
  size_t set =
      index_for(&legend->set_table, number_at(row, 0), legend->sets.count);
  if (set == legend->sets.count)
    EP_APPEND(legend->sets, 0);
  if (test == NOT_FOUND)
    self->database.fault = damaged;
  else
    add_tests(&legend->sets.items[set], self->tests.items[test]);
}

const char *read_shard(struct shard *shard, struct paths *paths,
                       bool wants_tests) {
  int fd;
  const char *fault = open_input(shard->path, &fd, &shard->status);
  if (fault)
    return fault;
  close(fd);
  if (!is_saved_report(shard->path))
    return shard->status.st_size
               ? "it is cut short or damaged, so save or copy it again"
               : "it is empty, so save or copy it again";
  struct shard_reader self = {
      shard, paths,
      .database = open_database(shard->path, SQLITE_OPEN_READONLY)};
  run_script(&self.database, "BEGIN"); // So that it locks only once.
  for_each_row(&self, "PRAGMA user_version", take_version);
  if (self.version > SAVED_VERSION) {
    close_database(&self.database);
    return "it is from a later everprof, which you need to read it";
  }
  if (self.version > 2 || !self.version) {
    for_each_row(&self, "SELECT value FROM checksum", take_checksum);
    if (checksum_of(&self.database) != self.checksum && !self.database.fault)
      self.database.fault = "it is damaged, for its checksum is wrong";
  }
  for_each_row(&self, "SELECT id FROM parts", take_part);
  for_each_row(&self, "SELECT id, path, is_included, digest FROM sources",
               take_source);
  for_each_row(&self, "SELECT * FROM exclusions ORDER BY first_line",
               take_exclusion);
  for_each_row(&self, "SELECT path, first_function, last_function FROM modules",
               take_module);
  if (paths->keeps_old_versions && self.version > 1)
    for_each_row(&self, "SELECT id, line_hashes FROM sources",
                 take_line_hashes);
  if (wants_tests) {
    for_each_row(&self, "SELECT id, name FROM tests", take_test);
    for_each_row(&self, "SELECT id, test FROM test_sets", take_member);
  }
  close_database(&self.database);
  free_table(&self.test_table);
  free(self.tests.items);
  return self.database.fault ? g_strdup_printf("%s, so save or copy it again",
                                               self.database.fault)
                             : NULL;
}

static bool is_due(const struct shard *shard,
                   const struct instantiation *function) {
  for (size_t i = 0; i < function->files.count; ++i)
    if (find_index(shard->outdated, function->files.items[i].source->number) !=
        NOT_FOUND)
      return false;
  return has_wanted_text(function);
}

static bool is_unchanged(const struct shard *shard) {
  struct stat now;
  return !stat(shard->path, &now) && now.st_ino == shard->status.st_ino &&
         !memcmp(&now.st_mtim, &shard->status.st_mtim, sizeof now.st_mtim);
}

const char *read_saved_module(const struct shard *shard,
                              const struct saved_module *module,
                              instantiations *list) {
  struct database database = open_database(shard->path, SQLITE_OPEN_READONLY);
  if (!is_unchanged(shard))
    database.fault = "it has been replaced meanwhile";
  sqlite3_stmt *row =
      prepare(&database,
              "SELECT name, regions FROM functions WHERE id BETWEEN ? AND ?");
  sqlite3_bind_int64(row, 1, module->first_function);
  sqlite3_bind_int64(row, 2, module->last_function);
  int64_t next = module->first_function;
  for (; next_row(&database, row); ++next) {
    struct bytes bytes = {.start = sqlite3_column_blob(row, 1)};
    bytes.size = (size_t)sqlite3_column_bytes(row, 1);
    struct instantiation *it = unpack_instantiation(bytes, &shard->legend);
    if (!it) {
      database.fault = damaged;
    } else if (is_due(shard, it)) {
      it->name = text_of(bytes_of(text_at(row, 0)));
      EP_APPEND(*list, it);
    } else {
      free_instantiation(it);
    }
  }
  if (!database.fault && next - 1 != module->last_function)
    database.fault = damaged;
  sqlite3_finalize(row);
  close_database(&database);
  return database.fault;
}
