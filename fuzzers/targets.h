// What each fuzz target does with an input, and how it makes the next.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/languages.h"
#include "harness/against/target.h"
#include "harness/campaign/targets.h"

namespace shakedown::fuzz {

class Target {
 public:
  explicit Target(const TargetInfo& info, std::optional<against::Target> outside = {});

  const TargetInfo& info() const { return info_; }
  const std::optional<against::Target>& outside() const { return outside_; }
  const Language& language_of(std::string_view input) const;

  // One input always has one set of options.
  CheckOptions options_for(std::string_view input) const;

  std::string generate(Random& random) const;

  // Changes the shader, or its order of passes. It may give a fresh shader.
  std::string mutate(std::string_view input, Random& random) const;

  // Changes the shader alone, so that what it gives is always kin to `input`.
  std::optional<std::string> vary(std::string_view input, Random& random) const;

  std::optional<std::string> cross(std::string_view input, std::string_view donor, Random& random) const;

 private:
  std::string generate_for_outside(Random& random) const;
  bool suits_outside(std::string_view input) const;
  std::optional<PassList> draw_order(const Language& language, Random& random) const;
  PassList fitted(PassList order, const Language& language, Random& random) const;

  const TargetInfo& info_;
  std::optional<against::Target> outside_;
  std::vector<const Language*> languages_;
  Recipe recipe_;
  PassList last_passes_;  // If there are any, every order ends with one of them.
};

}  // namespace shakedown::fuzz
