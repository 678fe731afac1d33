// libeverprof-tests.so: a runtime with no counters, through which a host that
// has none of its own can begin and end tests. It serves every LLVM alike.

#undef EP_RAW_VERSION
#define EP_RAW_VERSION 10
#define EP_TEST_API __attribute__((visibility("default")))
#define EP_IS_TESTS_LIBRARY

#include "everprof.c" // NOLINT(bugprone-suspicious-include)
