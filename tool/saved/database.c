#include "database.h"

#include "support/files.h"

#include <arpa/inet.h>
#include <string.h>
#include <unistd.h>

bool is_saved_report(const char *path) {
  struct {
    char magic[16], rest[52];
    uint32_t application;
  } head;
  int fd;
  if (open_input(path, &fd, &(struct stat){0}))
    return false;
  bool is_whole = read(fd, &head, sizeof head) == sizeof head;
  close(fd);
  return is_whole &&
         !memcmp(head.magic, "SQLite format 3", sizeof head.magic) &&
         ntohl(head.application) == SAVED_ID;
}

static void check(struct database *database, int result) {
  if (result != SQLITE_OK && !database->fault)
    database->fault = g_strdup(sqlite3_errmsg(database->handle));
}

struct database open_database(const char *path, int flags) {
  struct database database = {0};
  // An absolute path is never taken for a URI.
  check(&database, sqlite3_open_v2(absolute(path), &database.handle,
                                   flags | SQLITE_OPEN_NOMUTEX, NULL));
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

const char *text_at(sqlite3_stmt *row, int column) {
  const unsigned char *text = sqlite3_column_text(row, column);
  return text ? (const char *)text : "";
}
