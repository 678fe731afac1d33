// A set of tests, as a test runner takes it to run only those.

#ifndef EVERPROF_FORMATS_FILTERS_H
#define EVERPROF_FORMATS_FILTERS_H

#include "support/basics.h"

#define FILTER_CHOICES "names|ctest|gtest|catch2|doctest|pytest"

enum filter {
  FILTER_NAMES,
  FILTER_CTEST,
  FILTER_GTEST,
  FILTER_CATCH2,
  FILTER_DOCTEST,
  FILTER_PYTEST
};

/// Prints a filter that matches the sorted names, and perhaps others.
void print_filter(enum filter filter, strings names);

/// Prints one that matches every test, recorded or not. It is not for
/// FILTER_NAMES.
void print_open_filter(enum filter filter);

#endif
