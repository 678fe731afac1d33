// A saved report is an SQLite database. docs/saved-reports.md has the schema.

#ifndef EVERPROF_DATABASE_H
#define EVERPROF_DATABASE_H

#include "support/basics.h"

#include <sqlite3.h>
#include <stdint.h>

/// "evpf", as SQLite's application ID.
#define SAVED_ID 0x65767066
#define SAVED_VERSION 4

/// After the first fault, every call does nothing, and a query has no rows. So
/// a user need only check at its end.
struct database {
  sqlite3 *handle;
  const char *fault;
};

/// By its first bytes.
bool is_saved_report(const char *path);

/// Whether it is unreadable, too short for a database, or starts with zeros.
bool lacks_head(const char *path);

/// `flags` are SQLite's. Close it even if it has a fault.
struct database open_database(const char *path, int flags);
void close_database(struct database *database);

void run_script(struct database *database, const char *sql);

/// The result goes to sqlite3_finalize.
sqlite3_stmt *prepare(struct database *database, const char *sql);

/// Moves to the next row. After the last, it readies the statement for another
/// use, and returns false.
bool next_row(struct database *database, sqlite3_stmt *statement);

/// Of the values in every table that everprof reads. Unlike one of the bytes,
/// it lets a user add an index, or VACUUM.
uint32_t checksum_of(struct database *database);

/// Never null.
const char *text_at(sqlite3_stmt *row, int column);

#endif
