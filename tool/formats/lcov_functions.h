// How to list a source's functions so that every genhtml takes them.
//
// From 2.3 on, genhtml takes a function to reach to the next, and refuses a
// file in which one that never ran has a line that did. That is so with any
// lambda that was not called. It passes over a function of C or C++ whose name
// has "{lambda(". A record can also say where a function ends, but 1.16 takes
// that for its name.

#ifndef EVERPROF_FORMATS_LCOV_FUNCTIONS_H
#define EVERPROF_FORMATS_LCOV_FUNCTIONS_H

#include "model/model.h"

#define NESTED_MARK ".{lambda()}"

struct lcov_function {
  uint32_t line;     ///< 0 if there is no way to list it.
  bool has_mark;     ///< Its name gets NESTED_MARK.
  bool ends_at_once; ///< Its record says that it has that line alone.
};

/// One for each of the source's. The caller frees them.
struct lcov_function *plan_functions(const struct source *source);

#endif
