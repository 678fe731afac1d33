#ifndef WORDCOUNT_H
#define WORDCOUNT_H

#include <functional>
#include <string>
#include <vector>

// libwords
std::vector<std::string> split(const std::string &text);
/// Returns the number of words.
int for_each_word(const std::string &text,
                  const std::function<void(const std::string &)> &visit);

// libtally
size_t count(const std::string &text);
std::string most_common(const std::string &text);

#endif
