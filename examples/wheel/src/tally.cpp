#include "wordcount.h"

#include <map>
#include <stdexcept>

size_t count(const std::string &text) { return split(text).size(); }

std::string most_common(const std::string &text) {
  std::map<std::string, int> counts;
  std::string best;
  for (const std::string &word : split(text))
    if (++counts[word] > counts[best])
      best = word;
  if (best.empty())
    throw std::invalid_argument("the text has no words");
  return best;
}
