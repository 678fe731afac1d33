// What EVERPROF_PER_TEST adds to a test program in CMake. It is compiled with
// that program's definitions, which may be meant for the source that has
// `main`.

#undef CATCH_CONFIG_MAIN
#undef CATCH_CONFIG_RUNNER
#undef DOCTEST_CONFIG_IMPLEMENT
#undef DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN

#if defined(EVERPROF_FOR_GTEST) && __has_include(<gtest/gtest.h>)
#include <everprof/gtest.h>
#elif defined(TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED)
// An option has included Catch2 2 already, without its listeners.
#elif defined(EVERPROF_FOR_CATCH2) ||                                          \
    (defined(EVERPROF_FOR_CATCH2_3) && __has_include(<catch2/catch_all.hpp>))
#include <everprof/catch2.h>
#elif defined(EVERPROF_FOR_DOCTEST)
#include <everprof/doctest.h>
#endif
