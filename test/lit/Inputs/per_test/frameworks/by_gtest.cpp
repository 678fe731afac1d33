#include <gtest/gtest.h>

#include "shapes.h"

TEST(Shapes, Square) { EXPECT_EQ(square(one), 1); }

TEST(Shapes, SquareAndCube) { EXPECT_EQ(square(one), cube(one)); }

TEST(Shapes, DISABLED_Crash) { crash(); }

class Sides : public testing::TestWithParam<int> {};

TEST_P(Sides, Dies) { EXPECT_DEATH((cube(GetParam()), abort()), ""); }

INSTANTIATE_TEST_SUITE_P(Small, Sides, testing::Values(2));
