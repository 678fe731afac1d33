// Builds, prints, parses and searches a document with nlohmann's JSON library.

#include "workload.h"

#include "nlohmann/json.hpp"

unsigned long workload(unsigned Rounds) {
  using nlohmann::json;
  unsigned long Sum = 0;
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    json Rows = json::array();
    for (int I = 0; I < 600; ++I)
      Rows.push_back({{"id", I * 7919 % 1009},
                      {"name", "row \"" + std::to_string(I) + "\" of many"},
                      {"tags", {I, I / 3.0, I % 2 == 0}}});
    for (const json &Row : json::parse(Rows.dump(1)))
      Sum += Row["id"].get<unsigned>() + Row["tags"].size();
  }
  return Sum;
}
