#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include "shapes.h"

TEST_CASE("a square") { CHECK(square(one) == 1); }

TEST_CASE("a square, \"or\" a [cube]") { CHECK(square(one) == cube(one)); }

TEST_CASE("a crash" * doctest::skip()) { crash(); }
