// No name in tests/formats/names.txt may go.

#include <map>
#include <set>

#include "harness/load/text.h"
#include "tests/cli/samples.h"

namespace shakedown {
namespace {

using NameSet = std::set<std::string>;

// By the arguments of the call that offers them.
std::map<std::string, NameSet> promised_names() {
  const std::string text = read_whole_file(SHAKEDOWN_SOURCE_DIR "/tests/formats/names.txt").value();
  std::map<std::string, NameSet> promised;
  std::string call;
  for (const std::string_view line : loading::split(text, "\n")) {
    if (!line.starts_with(' ')) {
      call = line;
      continue;
    }
    for (const std::string_view name : loading::split(line, " ")) promised[call].emplace(name);
  }
  return promised;
}

// The first column of a list, or of the tables of a --help. A description or an example does not offer a name.
NameSet names_in_first_column(std::string_view text) {
  NameSet names;
  for (std::string_view line : loading::split(text.substr(0, text.find("Examples:")), "\n")) {
    if (line.starts_with("  ")) line.remove_prefix(2);
    for (const std::string_view name : loading::split(line.substr(0, line.find("  ")), " ,|")) names.emplace(name);
  }
  return names;
}

NameSet keys_of(const nlohmann::json& object) {
  NameSet keys;
  for (const auto& [key, value] : object.items()) {
    keys.insert(key);
    if (!value.is_array() || value.empty() || !value.front().is_object()) continue;
    for (const auto& inner : value.front().items()) keys.insert(key + "." + inner.key());
  }
  return keys;
}

TEST_F(Samples, EveryReleasedNameIsStillOffered) {
  ASSERT_EQ(record_today().status, 0);
  const std::map<std::string, NameSet> promised = promised_names();
  ASSERT_TRUE(promised.contains("list passes"));
  for (const auto& [call, names] : promised) {
    const NameSet offered =
        call.ends_with("--json") ? keys_of(first_object(call)) : names_in_first_column(shakedown(call).out);
    for (const std::string& name : names) {
      EXPECT_TRUE(offered.contains(name)) << "`shakedown " << call << "` has lost " << name;
    }
  }
}

}  // namespace
}  // namespace shakedown
