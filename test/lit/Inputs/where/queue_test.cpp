#include <gtest/gtest.h>

extern "C" void drain(int is_stuck);

TEST(Queue, Throws) { EXPECT_ANY_THROW(std::stoi("x")); }

TEST(Queue, Drains) { drain(0); }

TEST(Queue, Hangs) { drain(1); }
