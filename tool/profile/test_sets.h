// Sets of tests, such as those that ran a line.
//
// A set is one test, or the union of some sets, and equal unions are made only
// once. So uniting takes no more time or memory if the sets are large.
// Their members are worked out only to be shown. Threads may unite sets at
// once, or list them at once.

#ifndef EVERPROF_PROFILE_TEST_SETS_H
#define EVERPROF_PROFILE_TEST_SETS_H

#include "support/basics.h"

#include <stdint.h>

/// 0 is the empty set.
typedef uint32_t test_set;

/// The name that stands for the time between the tests inside a process.
#define OUTSIDE_TESTS ""

/// The set that has only the test of this name.
test_set test_named(const char *name);

/// None of the sets may be empty, and there must be at least one.
test_set unite_all(const test_set *sets, size_t count);
test_set make_union(test_set a, test_set b);

static inline void add_tests(test_set *sum, test_set more) {
  if (more && more != *sum)
    *sum = *sum ? make_union(*sum, more) : more;
}

/// Those that have been named.
test_set all_tests(void);

struct test_list {
  uint32_t number;         ///< From 1. Equal sets have the same list.
  EP_LIST(test_set) tests; ///< Each is one test. They are sorted by name.
};

/// The set must not be empty.
const struct test_list *list_tests(test_set set);

const char *name_of_test(test_set test);

/// Whether the set has OUTSIDE_TESTS, which is then the first of its list.
static inline bool has_outside(test_set set) {
  return set && !*name_of_test(*list_tests(set)->tests.items);
}

#endif
