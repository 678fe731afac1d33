#include "wordcount.h"

#include <sstream>

std::vector<std::string> split(const std::string &text) {
  std::vector<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;)
    words.push_back(word);
  return words;
}

int for_each_word(const std::string &text,
                  const std::function<void(const std::string &)> &visit) {
  int visited = 0;
  for (const std::string &word : split(text)) {
    visit(word);
    ++visited;
  }
  return visited;
}
