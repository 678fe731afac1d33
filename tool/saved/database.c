#include "database.h"

#include "support/files.h"

#include <arpa/inet.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

struct head {
  char magic[16], rest[52];
  uint32_t application;
};

static bool read_head(const char *path, struct head *head) {
  int fd;
  if (open_input(path, &fd, &(struct stat){0}))
    return false;
  bool is_whole = read(fd, head, sizeof *head) == sizeof *head;
  close(fd);
  return is_whole;
}

bool is_saved_report(const char *path) {
  struct head head;
  return read_head(path, &head) &&
         !memcmp(head.magic, "SQLite format 3", sizeof head.magic) &&
         ntohl(head.application) == SAVED_ID;
}

bool lacks_head(const char *path) {
  struct head head;
  return !read_head(path, &head) ||
         !memcmp(&head, &(struct head){0}, sizeof head);
}

/// SQLite would wait for ever to open a FIFO.
static bool has_odd_journal(const char *path) {
  static const char *const endings[] = {"-journal", "-wal", "-shm"};
  bool has = false;
  for (size_t i = 0; i < G_N_ELEMENTS(endings); ++i) {
    g_autofree char *journal = g_strconcat(path, endings[i], NULL);
    struct stat status;
    has |= !stat(journal, &status) && !S_ISREG(status.st_mode);
  }
  return has;
}

static void check(struct database *database, int result) {
  if (result != SQLITE_OK && !database->fault)
    database->fault = g_strdup(sqlite3_errmsg(database->handle));
}

struct database open_database(const char *path, int flags) {
  enum { LOCK_WAIT_MILLISECONDS = 10000 };
  struct database database = {0};
  if (has_odd_journal(path))
    return (struct database){.fault = "its journal is not a regular file"};
  // An absolute path is never taken for a URI.
  check(&database, sqlite3_open_v2(absolute(path), &database.handle,
                                   flags | SQLITE_OPEN_NOMUTEX, NULL));
  if (!database.fault)
    sqlite3_busy_timeout(database.handle, LOCK_WAIT_MILLISECONDS);
  // With a view in place of a table, a file could make a query endless.
  if (!database.fault)
    check(&database, sqlite3_db_config(database.handle,
                                       SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL));
  return database;
}

void close_database(struct database *database) {
  check(database, sqlite3_close(database->handle));
  database->handle = NULL;
}

void run_script(struct database *database, const char *sql) {
  if (!database->fault)
    check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

sqlite3_stmt *prepare(struct database *database, const char *sql) {
  sqlite3_stmt *statement = NULL;
  if (!database->fault)
    check(database,
          sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL));
  return statement;
}

bool next_row(struct database *database, sqlite3_stmt *statement) {
  if (!database->fault && sqlite3_step(statement) == SQLITE_ROW)
    return true;
  check(database, sqlite3_reset(statement));
  return false;
}

uint32_t checksum_of(struct database *database) {
  static const char *const tables[] = {"parts",      "origins",  "sources",
                                       "exclusions", "modules",  "functions",
                                       "tests",      "test_sets"};
  uLong sum = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(tables); ++i) {
    g_autofree char *query =
        g_strconcat("SELECT * FROM ", tables[i], " NOT INDEXED", NULL);
    sqlite3_stmt *row = prepare(database, query);
    while (next_row(database, row))
      for (int column = 0; column < sqlite3_column_count(row); ++column) {
        const void *value = sqlite3_column_blob(row, column);
        if (value)
          sum = crc32(sum, value, (uInt)sqlite3_column_bytes(row, column));
        sum = crc32(sum, (const Bytef *)"", 1);
      }
    sqlite3_finalize(row);
  }
  return (uint32_t)sum;
}

const char *text_at(sqlite3_stmt *row, int column) {
  const unsigned char *text = sqlite3_column_text(row, column);
  return text ? (const char *)text : "";
}
