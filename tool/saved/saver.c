#include "saver.h"

#include "database.h"
#include "function_codec.h"
#include "model/versions.h"
#include "origins.h"
#include "support/scratch.h"
#include "support/terminal.h"
#include "support/text.h"

static const char schema[] =
    "CREATE TABLE checksum (value INTEGER NOT NULL);"
    "CREATE TABLE parts (id TEXT NOT NULL);"
    "CREATE TABLE origins (path TEXT NOT NULL, checksum INTEGER NOT NULL);"
    "CREATE TABLE sources (id INTEGER PRIMARY KEY, path TEXT NOT NULL,"
    " is_included INTEGER NOT NULL, digest TEXT, line_hashes BLOB);"
    "CREATE TABLE exclusions (source INTEGER NOT NULL,"
    " kind INTEGER NOT NULL, first_line INTEGER NOT NULL,"
    " last_line INTEGER NOT NULL);"
    "CREATE TABLE modules (id INTEGER PRIMARY KEY, path TEXT NOT NULL,"
    " first_function INTEGER NOT NULL, last_function INTEGER NOT NULL);"
    "CREATE TABLE functions (id INTEGER PRIMARY KEY, name TEXT NOT NULL,"
    " source INTEGER NOT NULL, line INTEGER NOT NULL, count INTEGER,"
    " regions BLOB NOT NULL);"
    "CREATE TABLE tests (id INTEGER PRIMARY KEY, name TEXT NOT NULL);"
    "CREATE TABLE test_sets (id INTEGER, test INTEGER,"
    " PRIMARY KEY (id, test)) WITHOUT ROWID;"
    "CREATE TABLE lines (source INTEGER, line INTEGER, count INTEGER,"
    " test_set INTEGER, PRIMARY KEY (source, line)) WITHOUT ROWID;";

enum table_name {
  CHECKSUM,
  PARTS,
  ORIGINS,
  SOURCES,
  EXCLUDED,
  MODULES,
  SAVED_FUNCTIONS,
  TESTS,
  TEST_SETS,
  SAVED_LINES,
  TABLES
};

static const char *const insertions[TABLES] = {
    "INSERT INTO checksum VALUES (?)",
    "INSERT INTO parts VALUES (?)",
    "INSERT INTO origins VALUES (?, ?)",
    "INSERT INTO sources VALUES (?, ?, ?, ?, ?)",
    "INSERT INTO exclusions VALUES (?, ?, ?, ?)",
    "INSERT INTO modules VALUES (NULL, ?, ?, ?)",
    "INSERT INTO functions VALUES (?, ?, ?, ?, ?, ?)",
    "INSERT INTO tests VALUES (?, ?)",
    "INSERT INTO test_sets VALUES (?, ?)",
    "INSERT INTO lines VALUES (?, ?, ?, ?)"};

struct saver {
  const char *path, *draft;
  struct database database;
  sqlite3_stmt *statements[TABLES];
  struct table sources, sets, tests; ///< Those that have their rows.
  uint64_t function_count;
  size_t unread_count; ///< Of the sources that have no digest.
  const char *unread;
};

/// A column's value: text, bytes, or else a number. Too large a number is null.
struct value {
  uint64_t number;
  const char *text;
  const GString *bytes;
};

#define NO_NUMBER UINT64_MAX
#define NUMBER(it) {.number = (it)}
#define TEXT(it) {.number = NO_NUMBER, .text = (it)}
#define INSERT(self, table, ...)                                               \
  insert(self, table, (struct value[]){__VA_ARGS__},                           \
         G_N_ELEMENTS(((struct value[]){__VA_ARGS__})))

static void check(const struct saver *self) {
  if (self->database.fault)
    fail("cannot save the report as '%s': %s; set TMPDIR to a folder with room",
         self->path, self->database.fault);
}

static void insert(struct saver *self, enum table_name table,
                   const struct value *values, int count) {
  sqlite3_stmt *statement = self->statements[table];
  for (int i = 1; i <= count; ++i) {
    const struct value *it = &values[i - 1];
    int result =
        it->text ? sqlite3_bind_text(statement, i, it->text, -1, SQLITE_STATIC)
        : it->bytes ? sqlite3_bind_blob64(statement, i, it->bytes->str,
                                          it->bytes->len, SQLITE_STATIC)
        : it->number > INT64_MAX
            ? sqlite3_bind_null(statement, i)
            : sqlite3_bind_int64(statement, i, (int64_t)it->number);
    if (result != SQLITE_OK)
      self->database.fault = sqlite3_errstr(result);
  }
  next_row(&self->database, statement);
  check(self);
}

struct saver *begin_saving(const char *path) {
  struct saver *self = allocate(sizeof *self);
  self->path = path;
  self->draft = scratch_path();
  self->database =
      open_database(self->draft, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  // The file is a private one until it is whole, so it needs no journal.
  run_script(&self->database,
             "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
  run_script(
      &self->database,
      g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                      SAVED_ID, SAVED_VERSION));
  run_script(&self->database, schema);
  for (size_t i = 0; i < TABLES; ++i)
    self->statements[i] = prepare(&self->database, insertions[i]);
  check(self);
  return self;
}

/// Returns its ID.
static uint32_t save_source(struct saver *self,
                            const struct source_path *source) {
  uint32_t id = source->number + 1;
  if (!add_hash(&self->sources, id))
    return id;
  const char *version = source->version || !source->on_disk
                            ? source->version
                            : name_version(source->on_disk);
  if (source->is_wanted && !version && !self->unread_count++)
    self->unread = source->path;
  GString *hashes = source->on_disk && version == name_version(source->on_disk)
                        ? hash_lines(source->path)
                        : NULL;
  INSERT(self, SOURCES, NUMBER(id), TEXT(source->name),
         NUMBER(source->is_wanted), TEXT(version),
         {NO_NUMBER, .bytes = hashes});
  if (hashes)
    g_string_free(hashes, true);
  for (enum exclusion what = 0; what < EXCLUSIONS; ++what) {
    line_ranges ranges = source->exclusions.of[what];
    for (size_t i = 0; i < ranges.count; ++i)
      INSERT(self, EXCLUDED, NUMBER(id), NUMBER(what),
             NUMBER(ranges.items[i].first), NUMBER(ranges.items[i].last));
  }
  return id;
}

/// Returns its ID, or NO_NUMBER if it is empty.
static uint64_t save_set(struct saver *self, test_set set) {
  if (!set)
    return NO_NUMBER;
  const struct test_list *list = list_tests(set);
  if (!add_hash(&self->sets, list->number))
    return list->number;
  for (size_t i = 0; i < list->tests.count; ++i) {
    test_set test = list->tests.items[i];
    if (add_hash(&self->tests, test))
      INSERT(self, TESTS, NUMBER(test), TEXT(name_of_test(test)));
    INSERT(self, TEST_SETS, NUMBER(list->number), NUMBER(test));
  }
  return list->number;
}

void save_module(struct saver *self, const char *name, instantiations list) {
  INSERT(self, MODULES, TEXT(name), NUMBER(self->function_count + 1),
         NUMBER(self->function_count + list.count));
  GString *bytes = g_string_new("");
  for (size_t i = 0; i < list.count; ++i) {
    const struct instantiation *it = list.items[i];
    for (size_t j = 1; j < it->files.count; ++j)
      save_source(self, it->files.items[j].source);
    for (size_t j = 0; j < it->regions.count; ++j)
      save_set(self, it->regions.items[j].tests);
    pack_instantiation(g_string_truncate(bytes, 0), it);
    INSERT(self, SAVED_FUNCTIONS, NUMBER(++self->function_count),
           TEXT(it->name), NUMBER(save_source(self, it->files.items->source)),
           NUMBER(it->regions.items->range.start.line),
           NUMBER(count_of(it->regions.items)), {.bytes = bytes});
  }
  g_string_free(bytes, true);
}

void finish_saving(struct saver *self, const struct model *model, strings parts,
                   const struct recorded *recorded) {
  origins all = is_standard_output(self->path)
                    ? (origins){0}
                    : find_origins(self->path, recorded);
  for (size_t i = 0; i < all.count; ++i)
    INSERT(self, ORIGINS, TEXT(all.items[i].path),
           NUMBER(all.items[i].checksum));
  free(all.items);
  for (size_t i = 0; i < parts.count; ++i)
    INSERT(self, PARTS, TEXT(parts.items[i]));
  for (size_t i = 0; i < model->sources.count; ++i) {
    show_progress("Saving", i, model->sources.count);
    const struct source *source = &model->sources.items[i];
    uint32_t id = save_source(self, source->file);
    for (size_t j = 0; j < source->lines.count; ++j) {
      struct line it = source->lines.items[j];
      INSERT(self, SAVED_LINES, NUMBER(id), NUMBER(it.number), NUMBER(it.count),
             NUMBER(save_set(self, it.tests)));
    }
  }
  INSERT(self, CHECKSUM, NUMBER(checksum_of(&self->database)));
  for (size_t i = 0; i < TABLES; ++i)
    sqlite3_finalize(self->statements[i]);
  run_script(&self->database, "COMMIT");
  close_database(&self->database);
  check(self);
  copy_to_output(self->draft, self->path);
  if (self->unread_count)
    say("The text of %zu source%s, such as %s, is not here, so the saved "
        "report cannot say which version was measured.",
        self->unread_count, plural(self->unread_count), self->unread);
}
