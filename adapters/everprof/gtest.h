// Include this in any one source of a googletest program. Under `everprof run
// --per-test`, each test is then recorded under its name, such as Suite.Test.

#ifndef EVERPROF_GTEST_H
#define EVERPROF_GTEST_H

#pragma GCC system_header

#include <everprof/adapter.h>
#include <gtest/gtest.h>

#include <string>

namespace everprof {

class GoogleTestListener : public testing::EmptyTestEventListener {
  void OnTestProgramStart(const testing::UnitTest &) override {
    changeTest(nullptr);
  }
  void OnTestStart(const testing::TestInfo &test) override {
    changeTest(
        (std::string(test.test_suite_name()) + "." + test.name()).c_str());
  }
  void OnTestEnd(const testing::TestInfo &) override { changeTest(nullptr); }
};

inline bool listenToGoogleTest() {
  static const bool isListening =
      (testing::UnitTest::GetInstance()->listeners().Append(
           new GoogleTestListener),
       true);
  return isListening;
}

static const bool isListeningToGoogleTest = listenToGoogleTest();

} // namespace everprof

#endif
