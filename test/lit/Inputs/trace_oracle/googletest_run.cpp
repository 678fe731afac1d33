// Has googletest run tests that pass, fail, throw and are skipped.

#include "gtest/gtest.h"

#include <stdexcept>
#include <vector>

static int checked(int value) {
  if (value < 0)
    throw std::range_error("negative");
  return value;
}

TEST(Plain, Passes) {
  EXPECT_EQ(checked(1), 1);
  EXPECT_THROW(checked(-1), std::range_error);
  EXPECT_NEAR(0.1 + 0.2, 0.3, 1e-9);
}

TEST(Plain, Fails) {
  SCOPED_TRACE("on purpose");
  EXPECT_EQ(std::string("a\nb"), "a\nc");
  EXPECT_EQ(std::vector<int>(2), std::vector<int>(3));
  ASSERT_TRUE(checked(0));
  checked(2);
}

TEST(Plain, Throws) {
  EXPECT_EQ(checked(-1), 1);
  checked(3);
}

TEST(Plain, IsSkipped) { GTEST_SKIP(); }

class Numbers : public testing::TestWithParam<int> {};
TEST_P(Numbers, AreSmall) { EXPECT_LT(checked(GetParam()), 2); }
INSTANTIATE_TEST_SUITE_P(Some, Numbers, testing::Range(-1, 3));

extern "C" void run() {
  testing::InitGoogleTest();
  GTEST_FLAG_SET(print_time, false);
  GTEST_FLAG_SET(random_seed, 1);
  (void)!RUN_ALL_TESTS();
}
