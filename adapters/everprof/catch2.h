// Include this in any one source of a Catch2 program. Under `everprof run
// --per-test`, each test case is then recorded under its name.

#ifndef EVERPROF_CATCH2_H
#define EVERPROF_CATCH2_H

#pragma GCC system_header

#include <everprof/adapter.h>

// Version 2 is one header, which has listeners only if it is asked to.
#if defined(TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED)
#if !defined(CATCH_CONFIG_EXTERNAL_INTERFACES)
#error "with Catch2 2, include <everprof/catch2.h> before catch.hpp"
#endif
#define EVERPROF_CATCH_LISTENER Catch::TestEventListenerBase
#elif __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#define EVERPROF_CATCH_LISTENER Catch::EventListenerBase
#else
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#if __has_include(<catch2/catch.hpp>)
#include <catch2/catch.hpp>
#else
#include <catch.hpp>
#endif
#define EVERPROF_CATCH_LISTENER Catch::TestEventListenerBase
#endif

namespace everprof {

class CatchListener : public EVERPROF_CATCH_LISTENER {
  using Base = EVERPROF_CATCH_LISTENER;
  bool hasCrashed = false;

public:
  using Base::Base;

  void testRunStarting(const Catch::TestRunInfo &run) override {
    Base::testRunStarting(run);
    changeTest(nullptr);
  }
  void testCaseStarting(const Catch::TestCaseInfo &test) override {
    Base::testCaseStarting(test);
    changeTest(test.name.c_str());
  }
// Catch2 goes on to end the test, from its handler of the signal.
#ifdef TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED
  bool assertionEnded(const Catch::AssertionStats &stats) override {
    hasCrashed |= stats.assertionResult.getResultType() ==
                  Catch::ResultWas::FatalErrorCondition;
    return Base::assertionEnded(stats);
  }
#else
  void fatalErrorEncountered(Catch::StringRef) override { hasCrashed = true; }
#endif
  void testCaseEnded(const Catch::TestCaseStats &stats) override {
    if (!hasCrashed)
      changeTest(nullptr);
    Base::testCaseEnded(stats);
  }
};

CATCH_REGISTER_LISTENER(CatchListener)

} // namespace everprof

#undef EVERPROF_CATCH_LISTENER

#endif
