// Has nlohmann's library convert a document, and refuse some that are wrong.

#include "nlohmann/json.hpp"

using nlohmann::json;

template <class Work> static bool throws(Work work) {
  try {
    work();
  } catch (const json::exception &) {
    return true;
  }
  return false;
}

extern "C" void run() {
  json document = json::parse(
      R"({"a": [1, -2, 3.5e7, true, null], "b": {"c": "\u00e9\n"}})");
  document["d"] = {{"list", {1, 2}}, {"text", std::string(40, 'x')}};
  json copy = json::parse(document.dump(2));
  copy.at("a").erase(1);
  copy = json::from_cbor(json::to_cbor(copy)).flatten();
  throws([] { return json::parse("[1, {\"a\": }"); });
  throws([] { return json::parse("\"\\ud800\""); });
  throws([&] { return document.at("nothing"); });
  throws([&] { return document["b"].get<int>(); });
  throws([] { return json("\xff").dump(); });
}
