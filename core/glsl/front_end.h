// The GLSL front end: from text to a syntax tree, and from the trees of one stage to the tree IR.

#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/glsl/syntax/ast.h"
#include "core/tree/shader.h"

namespace shakedown::glsl {

// The text has no byte-order mark, and every line ends in one line feed.
struct Source {
  std::string path;
  std::string text;
  uint32_t first_line = 1;
};

struct Inclusion {
  std::string_view name;
  std::string_view includer;  // Its path.
  bool is_quoted;             // And not in angle brackets.
};

struct ParseOptions {
  Stage stage = Stage::kVertex;
  Flavour flavour = Flavour::kOpenGl;
  std::vector<std::string> macros = {};  // NAME or NAME=VALUE

  // A rejection's message has no place; it is given that of the directive. If this is empty, no file is found.
  std::function<Expected<Source>(const Inclusion&)> include = {};
};

// Preprocesses and parses.
Expected<ast::UnitPtr> parse(const Source& source, const ParseOptions& options);

// Every unit compiles, but together they are not a whole stage.
struct LinkError {
  std::string message;
  bool is_incomplete = false;  // Another unit could mend it, as with a missing `main`.
};

// It has a shader or an error. The shader holds no garbage, and no reference to a unit.
struct Compiled {
  tree::ShaderPtr shader;
  std::optional<LinkError> link_error;
  Language language = {};  // That of the newest unit.
};

// Analyses the units, which are of one stage, and links them.
Expected<Compiled> compile(std::span<const ast::Unit* const> units);

}  // namespace shakedown::glsl
