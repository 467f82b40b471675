// A random GLSL shader: its types, its interface, its globals and its functions.

#include <fmt/core.h>

#include <array>
#include <utility>

#include "fuzzers/glsl/statements.h"
#include "fuzzers/shaders.h"
#include "harness/campaign/fuzz_case.h"

namespace shakedown::fuzz {
namespace glsl {
namespace {

constexpr unsigned kMaxLocations = 8;

// In the order of Stage.
constexpr auto kStageLayouts = std::to_array<std::string_view>({
    "",
    "layout(vertices = 3) out;\n",
    "layout(triangles) in;\n",
    "layout(points) in;\nlayout(points, max_vertices = 1) out;\n",
    "",
    "layout(local_size_x = 1) in;\n",
});

class Generator {
 public:
  Generator(uint64_t seed, const Recipe& recipe)
      : swarm_(seed), stage_(recipe.stage.value_or(swarm_.stage())), focus_(recipe.focus) {
    expressions_.new_input = [this](Numeric type) { return new_input(type); };
    statements_.new_output = [this](Numeric type, bool in_buffer) { return new_output(type, in_buffer); };
  }

  std::string shader() {
    for (int count = swarm_.between(1, 3); count > 0; --count) statements_.types.push_back(draw_type(2));
    for (int count = swarm_.has(Feature::kGlobals) ? swarm_.between(1, 2) : 0; count > 0; --count) add_global();
    for (int count = swarm_.has(Feature::kSpecConstants) ? swarm_.between(1, 2) : 0; count > 0; --count)
      add_spec_constant();
    for (int count = swarm_.has(Feature::kCalls) ? swarm_.between(1, 2) : 0; count > 0; --count) add_callee();
    statements_.may_discard = stage_ == Stage::kFragment;
    add_function({"main"}, swarm_.between(2, 10));

    std::string text = "#version 450\n" + campaign::stage_comment(stage_);
    if (swarm_.has(Feature::kSizedTypes)) text += fmt::format("#extension {} : require\n", kSizedTypesExtension);
    text += kStageLayouts[std::to_underlying(stage_)];
    if (!inputs_.empty())
      text += fmt::format("layout(binding = 0, std430) readonly buffer Inputs {{\n{}}};\n", inputs_);
    if (!outputs_.empty()) text += fmt::format("layout(binding = 1, std430) buffer Outputs {{\n{}}};\n", outputs_);
    if (!uniforms_.empty()) text += fmt::format("layout(binding = 2, std140) uniform Uniforms {{\n{}}};\n", uniforms_);
    return text + globals_ + statements_.text;
  }

 private:
  Type draw_type(int depth) {
    if (depth > 0 && swarm_.has(Feature::kArrays) && swarm_.percent(50)) {
      const Type element = draw_type(depth - swarm_.between(1, 2));
      return Type::array(element, swarm_.between(1, depth + 2));
    }
    if (depth > 0 && swarm_.has(Feature::kStructs) && swarm_.percent(50)) {
      Type type = {Type::Kind::kStruct, statements_.new_name('S')};
      std::string members;
      for (int index = 0, count = swarm_.between(1, 3); index < count; ++index) {
        members += fmt::format(" {} m{};", type.parts.emplace_back(draw_type(depth - 1)).name, index);
      }
      globals_ += fmt::format("struct {} {{{} }};\n", type.name, members);
      return type;
    }
    if (swarm_.has(Feature::kMatrices) && swarm_.percent(25)) {
      const Numeric column = swarm_.real().wide(swarm_.between(2, 4));
      return Type::matrix(column, swarm_.between(2, 3));
    }
    return Type::of(swarm_.numeric());
  }

  bool draws_varying(Numeric type) {
    const bool has_varyings = stage_ == Stage::kVertex || stage_ == Stage::kFragment;
    return has_varyings && type.bits == 32 && locations_ < kMaxLocations && swarm_.percent(40);
  }

  std::string new_input(Numeric type) {
    std::string name = statements_.new_name('a');
    const std::string declaration = fmt::format("{} {};\n", name_of(type), name);
    if (draws_varying(type)) {
      const bool is_flat = stage_ == Stage::kFragment && type.is_int();
      globals_ += fmt::format("layout(location = {}) {}in {}", locations_++, is_flat ? "flat " : "", declaration);
    } else {
      (type.bits == 32 && swarm_.percent(20) ? uniforms_ : inputs_) += "  " + declaration;
    }
    return name;
  }

  std::string new_output(Numeric type, bool in_buffer) {
    std::string name = statements_.new_name('o');
    if (!in_buffer && draws_varying(type)) {
      globals_ += fmt::format("layout(location = {}) out {} {};\n", locations_++, name_of(type), name);
    } else {
      outputs_ += fmt::format("  {} {};\n", name_of(type), name);
    }
    return name;
  }

  void add_global() {
    const Place global = {statements_.new_name('g'), swarm_.pick(statements_.types), swarm_.percent(75)};
    globals_ += fmt::format("{}{} {} = {};\n", global.is_writable ? "" : "const ", global.type.name, global.text,
                            expressions_.constant(global.type));
    expressions_.scope.push_back(global);
  }

  // glslang turns some expressions of specialisation constants into invalid SPIR-V, so code sees only a variable.
  void add_spec_constant() {
    const Numeric type = swarm_.one_of({kInt, kUint});
    const unsigned id = statements_.next_name;
    const std::string constant = statements_.new_name('c');
    const Place global = {statements_.new_name('g'), Type::of(type)};
    globals_ += fmt::format("layout(constant_id = {}) const {} {} = {};\n", id, global.type.name, constant,
                            expressions_.constant(type));
    globals_ += fmt::format("{} {} = {} {} {};\n", global.type.name, global.text, constant,
                            swarm_.one_of({"+", "-", "*", "/", "%", "&", "^", "<<", ">>"}),
                            literal(type, splat(swarm_.between(1, 31))));
    expressions_.scope.push_back(global);
  }

  void add_callee() {
    Function callee = {statements_.new_name('f')};
    if (swarm_.percent(75)) callee.result = swarm_.pick(statements_.types);
    for (int count = swarm_.between(0, 3); count > 0; --count) {
      callee.parameters.push_back({swarm_.one_of({"in", "in", "out", "inout"}), swarm_.pick(statements_.types)});
    }
    add_function(callee, swarm_.between(1, 4));
    statements_.callees.push_back(callee);
  }

  void add_function(const Function& function, int statement_count) {
    std::vector<Place>& scope = expressions_.scope;
    const std::vector<Place> globals = scope;
    const bool is_main = function.name == "main";
    statements_.function = &function;
    begin_function(function);
    for (int count = swarm_.between(1, is_main ? 4 : 2); count > 0; --count) {
      statements_.declare(swarm_.percent(50) ? swarm_.pick(statements_.types) : Type::of(swarm_.numeric()));
    }
    if (is_main) {
      if (swarm_.has(Feature::kConstantExpressions)) statements_.observe_constants();
      for (int count = focus_ == Recipe::Focus::kConstants ? 4 : 0; count > 0; --count) statements_.observe_constants();
      for (const Function& callee : statements_.callees) statements_.call(callee);
    }
    statements_.write(statement_count);
    for (const Place& variable : scope) {
      if (variable.is_writable && (is_main || swarm_.percent(50))) statements_.observe(variable);
    }
    if (function.result) statements_.line(fmt::format("return {};", expressions_.object(*function.result, 2)));
    statements_.text += "}\n";
    statements_.function = nullptr;
    scope = globals;
  }

  void begin_function(const Function& function) {
    std::string list;
    std::vector<Place> outputs;
    for (const auto& [qualifier, type] : function.parameters) {
      const Place parameter = {statements_.new_name('p'), type};
      list += fmt::format("{}{} {} {}", list.empty() ? "" : ", ", qualifier, type.name, parameter.text);
      (qualifier == "out" ? outputs : expressions_.scope).push_back(parameter);
    }
    statements_.text +=
        fmt::format("\n{} {}({}) {{\n", function.result ? function.result->name : "void", function.name, list);
    for (const Place& output : outputs) {
      statements_.line(fmt::format("{} = {};", output.text, expressions_.object(output.type, 1)));
      expressions_.scope.push_back(output);
    }
  }

  Swarm swarm_;
  Stage stage_;
  Recipe::Focus focus_;
  Expressions expressions_{swarm_};
  Statements statements_{swarm_, expressions_};
  std::string inputs_;
  std::string uniforms_;
  std::string outputs_;
  std::string globals_;
  unsigned locations_ = 0;
};

}  // namespace
}  // namespace glsl

std::string generate_glsl(uint64_t seed, const Recipe& recipe) { return glsl::Generator(seed, recipe).shader(); }

}  // namespace shakedown::fuzz
