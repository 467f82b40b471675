// The language that #version and #extension choose.

#pragma once

#include <optional>
#include <string_view>

#include "core/glsl/syntax/line.h"

namespace shakedown::glsl::syntax {

class Dialect {
 public:
  Dialect(Stage stage, Flavour flavour);

  // As it stands after the directives so far.
  const Language& language() const { return language_; }

  // Each takes the tokens after the directive's name. One of the first two comes before all else.
  void read_version(Line line);
  void assume_version(Location where);

  struct Missing {
    Token name;
    bool is_required;
  };

  // Gives something if the directive enables an extension that we lack.
  std::optional<Missing> read_extension(Line line);

  // The value of a macro that describes the language, such as GL_ES or GL_ARB_gpu_shader5.
  std::optional<int> predefined_value(std::string_view name) const;

 private:
  bool offers(const ExtensionInfo& extension) const;
  void settle_version(Location where);
  void settle_extensions();

  Language language_;
  bool has_compatibility_profile_ = false;
  decltype(Language::extensions) requested_;  // Without those that they imply.
};

}  // namespace shakedown::glsl::syntax
