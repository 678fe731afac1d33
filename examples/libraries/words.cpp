#include "core.h"

template <typename Test> static int countRuns(const char *Text, Test Belongs) {
  int Runs = 0;
  for (bool Inside = false; *Text; ++Text) {
    bool Now = Belongs(*Text);
    Runs += Now && !Inside;
    Inside = Now;
  }
  return Runs;
}

extern "C" int words_count(const char *Text) {
  return countRuns(Text, core_is_letter);
}
