// Says whether a variant of a case still shows the case's bug: it has the same signature, and is as legal and as
// defined as the original. So a reduction can neither drift to another bug nor add undefined behaviour.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "harness/reduce/trials.h"

namespace shakedown::reduce {

class Judge {
 public:
  // `original` has the finding that it shows now.
  explicit Judge(const replay::Case& original);

  // For the trials that follow, as in Trials.
  void use_settings_of(const replay::Case& settings);

  bool shows_bug(std::string_view shader, const std::optional<PassList>& passes);
  bool is_sound(std::string_view shader);

  // Nothing tells a shader that must be rejected from a legal one, unless glslang rejects it.
  bool can_judge_shaders() const { return !is_wrongly_accepted() || !glslang_complaint_.empty(); }

  PassList passes_run() const { return trials_.passes_run(); }
  uint64_t trials() const { return count_; }

 private:
  enum class Standing : uint8_t { kRejected, kUndefined, kUnknown, kDefined };

  Standing standing_of(std::string_view shader);
  bool is_wrongly_accepted() const;
  std::string glslang_complaint_about(std::string_view shader);

  Trials trials_;
  Finding finding_;
  Roads roads_;
  Standing standing_;
  std::string glslang_complaint_;
  uint64_t count_ = 0;
};

}  // namespace shakedown::reduce
