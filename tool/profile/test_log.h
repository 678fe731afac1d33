// Which of a folder's counts were made during which test. The counts themselves
// stay in the profiles beside the log, so no total depends on it.
//
// The log is a sequence of *periods*, each with the names of the tests that
// were running, and with what the counters have gained. Whatever the profiles
// have beyond all those gains belongs to the last period. So a kill at any
// instant leaves each count under the right name. docs/format.md has the
// layout.

#ifndef EVERPROF_PROFILE_TEST_LOG_H
#define EVERPROF_PROFILE_TEST_LOG_H

#include "folded.h"
#include "support/files.h"

#define TEST_LOG_FILE "test-log"
#define TEST_LOG_MAGIC "evertest\1\0\0\0\0\0\0\0"

/// Hits are cleared so that the next test can make them again, and are kept in
/// profiles whose names start so.
#define KEPT_HITS_PREFIX "kept-hits-"

static inline bool has_kept_hits(const char *path) {
  return g_str_has_prefix(base_name(path), KEPT_HITS_PREFIX);
}

// These numbers are stored.
enum log_record { LOG_PERIOD = 1, LOG_MODULE, LOG_FUNCTIONS, LOG_GAINS };

/// Why a period has begun.
enum period_cause {
  OWN_CALL,   ///< The process that the folder is for has begun or ended a test.
  OUTER_CALL, ///< One of its ancestors has.
  PROCESS_GONE,
};

/// Gains are in groups of so many functions, which a reader can pass over.
enum { FUNCTIONS_IN_GROUP = 4096 };

/// Appends a record with its checksums.
void pack_log_record(GString *to, enum log_record kind, const GString *body);

struct period {
  enum period_cause cause;
  strings names; ///< The process's own test, and then its ancestors'.
};

struct logged_function {
  uint64_t name_hash, function_hash;
};

/// What one group of functions has gained in each lane and period, in order.
typedef EP_LIST(struct gains {
  const uint8_t *start;
  uint32_t size;
  uint32_t period;
}) group_gains;

struct test_log {
  struct bytes file;
  EP_LIST(struct period) periods;
  EP_LIST(struct logged_module {
    struct module *module;
    EP_LIST(struct logged_function) functions;
    EP_LIST(group_gains) groups;
  })
  modules;
};

/// Finds or adds the modules. Returns null, or what is wrong; the log then has
/// the periods before the fault. One that a kill has cut short is not at fault.
const char *read_test_log(const char *path, struct modules *modules,
                          struct test_log *log);
void free_test_log(struct test_log *log);

/// Some periods of a log.
struct span {
  struct test_log *log;
  size_t first, end;
};

static inline struct span whole_log(struct test_log *log) {
  return (struct span){log, 0, log->periods.count};
}

/// What to do with gains. Any member may be null.
struct gain_use {
  struct sums *sums; ///< They are added to these.
  /// They are taken from these, which leaves what some profiles have counted
  /// since. Hits are not, since they have been cleared.
  struct sums *rest;
  /// For each of the log's modules. Each function there gets runs, which point
  /// into the log.
  struct counts **runs;
  const test_set *tests; ///< Of the runs, for each of the log's periods.
};

/// Returns false if some are damaged.
bool use_gains(struct span span, struct gain_use use);

#endif
