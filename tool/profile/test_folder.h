// Where one run of a named test is kept, or the tests inside some processes:
//
//   DIR/tests/ID/test-name      its name, on one line
//                *.profraw      its profiles, until they are folded
//                folding/       where they are while that happens
//                test-counts    what they are folded into
//                test-signalled a signal has ended it
//                test-log       the tests inside it; see test_log.h
//
// Once test-counts is there, it stands for what is in folding/. So wherever
// folding is cut short, each count is read exactly once. A profile stays as it
// is if it is live, damaged, correlated or for PGO.

#ifndef EVERPROF_TEST_FOLDER_H
#define EVERPROF_TEST_FOLDER_H

#include "test_log.h"

#define TEST_NAME_FILE "test-name"
#define TEST_COUNTS_FILE "test-counts"
#define TEST_SIGNALLED_FILE "test-signalled"
#define FOLDING_FOLDER "folding"

/// Returns the new folder, with a slash at its end, as the others take it.
/// `run` is a run's prefix, or empty; see finding.h. Without a `name`, the
/// caller is to make a log there.
const char *make_test_folder(const char *parent, const char *run,
                             const char *name);

void fold_test(const char *folder);

void mark_as_signalled(const char *folder);
bool was_signalled(const char *folder);

/// Null if it cannot be read. The caller frees it.
char *read_test_name(const char *folder);

/// unfold_file for a path. The parts point into `file`, which is for
/// free_mapped_or_copied.
const char *read_folded(const char *path, struct bytes *file,
                        struct modules *modules, folded_modules *parts);

struct recorded_test {
  char *name;         ///< Null if it cannot be read.
  const char *counts; ///< The path of the folded ones, or null.
  const char *log;    ///< Likewise.
  strings profiles;
  int lock;
};

/// Keeps the test from being folded until it is closed.
struct recorded_test open_test(const char *folder);
void close_test(struct recorded_test *test);

/// Returns null, or the file that cannot be removed.
const char *remove_test(const char *folder);

#endif
