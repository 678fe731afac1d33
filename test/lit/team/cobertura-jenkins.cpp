// What Jenkins's Coverage plugin needs: no two methods alike, counts that fit in
// an int, and a covered branch on every line that has run and lists any.
//
// RUN: clang++ %cflags %s %link && silent everprof run --cobertura a.xml -- ./a.out
// RUN: grep -o '<method name="[^"]*" signature="[^"]*"' a.xml | sort > methods
// RUN: test $(grep -c Guard methods) = 2 && test -z "$(uniq -d methods)"
// RUN: grep 'hits="2147483647"' a.xml && not grep 'hits="[1-9].*condition-coverage="0%%' a.xml

#include <cstdint>
#include <cstdlib>

extern "C" uint64_t *__llvm_profile_begin_counters();
extern "C" uint64_t *__llvm_profile_end_counters();

static int stop() {
  for (uint64_t *it = __llvm_profile_begin_counters();
       it < __llvm_profile_end_counters(); ++it)
    *it = *it ? UINT32_MAX : 0;
  exit(0);
}

int main() {
  {
    struct Guard {
      ~Guard() { getenv("A"); }
    } first;
  }
  {
    struct Guard {
      ~Guard() { getenv("A"); }
    } second;
  }
  if (stop())
    return 1;
}
