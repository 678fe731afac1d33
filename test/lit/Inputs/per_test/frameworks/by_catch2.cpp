#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "shapes.h"

TEST_CASE("a square") { CHECK((square(one) == 1)); }

TEST_CASE("a square, \"or\" a [cube]") { CHECK((square(one) == cube(one))); }

TEST_CASE("a crash", "[.]") { crash(); }
