// A random GLSL shader: its types, its globals and its functions.

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <utility>
#include <vector>

#include "fuzzers/glsl/interface.h"
#include "fuzzers/glsl/statements.h"
#include "fuzzers/shaders.h"

namespace shakedown::fuzz {
namespace glsl {
namespace {

constexpr unsigned kMaxVectorsInType = 12;

class Generator {
 public:
  Generator(uint64_t seed, const Dialect& dialect, Theme theme) : c_(seed, dialect, theme) {
    c_.interface = &interface_;
    if (c_.has(Feature::kSizedTypes)) interface_.require(kSizedTypesExtension);
  }

  std::string anything() {
    for (int count = c_.between(1, 2); count > 0; --count) c_.types.push_back(draw_type(2));
    interface_.declare_variables();
    repeat_if(Feature::kGlobals, &Generator::add_global);
    repeat_if(Feature::kSharedMemory, &Generator::add_shared);
    repeat_if(Feature::kSpecConstants, &Generator::add_spec_constant);
    repeat_if(Feature::kCalls, &Generator::add_callee);
    add_main([&] {
      declare_locals(c_.between(1, 3));
      if (c_.has(Feature::kDenseBranches) && c_.percent(50)) statements_.declare(Type::of(kBool));
      for (const Place& member : std::vector(interface_.block_members)) {
        if (c_.percent(60)) statements_.observe(member);
      }
      if (c_.has(Feature::kConstantExpressions) && c_.percent(35)) statements_.observe_constants();
      for (int count = c_.has(Feature::kRuleShapes) ? c_.between(1, 4) : 0; count > 0; --count)
        statements_.observe_shape();
      statements_.write(statement_count(4));
      for (const Function& callee : std::vector(c_.callees)) statements_.call(callee);
      statements_.write(statement_count(5));
      observe_variables();
    });
    return text();
  }

  std::string constants() {
    using enum Feature;
    return only(&Statements::observe_constants, 2, 4,
                {kBlocks, kVaryings, kDistances, kNeighbours, kBuiltInVariables, kRuleShapes});
  }

  std::string expressions() {
    using enum Feature;
    return only(&Statements::observe_expression, 20, 40,
                {kBlocks, kBuiltInVariables, kTextures, kImages, kMacros, kCalls});
  }

  std::string algebra() {
    using enum Feature;
    return only(&Statements::observe_shape, 12, 24,
                {kBlocks, kVaryings, kDistances, kNeighbours, kBuiltInVariables, kTextures, kImages, kMacros});
  }

 private:
  // A shader whose main has one kind of statement.
  std::string only(void (Statements::*write)(), int fewest, int most, std::initializer_list<Feature> left_out) {
    for (const Feature feature : left_out) c_.set(feature, false);
    interface_.declare_variables();
    add_main([&] {
      for (int count = c_.between(fewest, most); count > 0; --count) (statements_.*write)();
    });
    return text();
  }

  int statement_count(int most) { return c_.between(1, most) * (c_.has(Feature::kDenseBranches) ? 2 : 1); }

  void observe_variables() {
    bool has_shown_one = false;
    for (const Place& variable : std::vector(c_.scope.rbegin(), c_.scope.rend())) {
      if (variable.access != Place::Access::kVariable && variable.access != Place::Access::kShared) continue;
      if (has_shown_one && c_.has(Feature::kFewOutputs) && c_.percent(65)) continue;
      statements_.observe(variable);
      has_shown_one = true;
    }
  }

  std::string text() const { return interface_.text(structs_) + globals_ + statements_.text + late_functions_; }

  void repeat_if(Feature feature, void (Generator::*add)()) {
    for (int count = c_.has(feature) ? c_.between(1, 2) : 0; count > 0; --count) (this->*add)();
  }

  Type draw_type(int depth) {
    if (depth > 0 && c_.has(Feature::kArrays) && c_.percent(50)) {
      Type element = draw_type(depth - c_.between(1, 2));
      if (element.kind == Type::Kind::kArray && !c_.offers(kSince430)) return element;
      const unsigned length = c_.percent(10) ? c_.between(5, 12) : c_.between(1, 4);
      const unsigned fitting = std::clamp(kMaxVectorsInType / element.vector_count(), 1U, length);
      // glslang 12 folds `mat2[1][4](...)` as if it made a matrix from a matrix.
      const bool has_matrices = element.kind == Type::Kind::kArray && element.part(0).kind == Type::Kind::kMatrix;
      return fitting == 1 && has_matrices && c_.dialect.suits_glslang ? element : Type::array(element, fitting);
    }
    if (depth > 0 && c_.has(Feature::kStructs) && c_.percent(65)) {
      Type type = {Type::Kind::kStruct, c_.new_name('S')};
      std::string members;
      for (int count = c_.between(1, 3); count > 0 && type.vector_count() < kMaxVectorsInType / 2; --count) {
        type.add_member(fmt::format("m{}", type.length), draw_type(depth - 1));
        members += fmt::format(" {};", type.parts.back().declare(type.members.back()));
      }
      structs_ += fmt::format("struct {} {{{} }};\n", type.name, members);
      return type;
    }
    if (c_.has(Feature::kMatrices) && c_.percent(40)) return c_.matrix();
    // glslang 12 writes invalid SPIR-V to copy or compare an aggregate of booleans that is in a block.
    const Numeric type = c_.numeric();
    return Type::of(type.is_bool() && c_.dialect.suits_glslang ? kUint.wide(type.components) : type);
  }

  // The outermost length may be an expression, or be left to the initialiser.
  std::string declarator(const Place& variable, bool has_initializer) {
    const Type& type = variable.type;
    if (type.kind != Type::Kind::kArray) return type.declare(variable.text);
    const std::string length = has_initializer && c_.percent(25) ? "" : e_.constant_equal_to(type.length);
    return type.part(0).declare(fmt::format("{}[{}]", variable.text, length));
  }

  void add_global() {
    const bool is_constant = c_.percent(30);
    const Place global = {c_.new_name('g'), c_.any_type(),
                          is_constant ? Place::Access::kConstant : Place::Access::kVariable};
    if (!is_constant && c_.percent(25)) {
      globals_ += declarator(global, /*has_initializer=*/false) + ";\n";
      interface_.unwritten.push_back(global);
    } else {
      const std::string value = e_.constant_expression(global.type, c_.has(Feature::kConstantExpressions) ? 2 : 0);
      globals_ +=
          fmt::format("{}{} = {};\n", is_constant ? "const " : "", declarator(global, /*has_initializer=*/true), value);
    }
    c_.scope.push_back(global);
  }

  void add_shared() {
    const Place variable = {c_.new_name('s'), c_.any_type(), Place::Access::kShared};
    globals_ += fmt::format("shared {};\n", declarator(variable, /*has_initializer=*/false));
    interface_.unwritten.push_back(variable);
    c_.scope.push_back(variable);
  }

  // glslang turns some expressions of specialisation constants into invalid SPIR-V, so code sees only a variable.
  void add_spec_constant() {
    const Numeric type = c_.index_type();
    const unsigned id = c_.next_name;
    const std::string constant = c_.new_name('c');
    const Place global = {c_.new_name('g'), Type::of(type)};
    globals_ +=
        fmt::format("layout(constant_id = {}) const {} {} = {};\n", id, global.type.name, constant, e_.constant(type));
    const std::string_view sign = c_.one_of({"+", "-", "*", "/", "&", "^", "<<", ">>"});
    globals_ += fmt::format("{} {} = {} {} {};\n", global.type.name, global.text, constant, sign,
                            literal(type, splat(c_.between(1, 31))));
    c_.scope.push_back(global);
  }

  void declare_locals(int count) {
    for (; count > 0; --count)
      statements_.declare(c_.has(Feature::kMatrices) && c_.percent(25) ? c_.matrix() : c_.any_type());
  }

  Function draw_signature() {
    Function callee = {c_.new_name('f')};
    callee.is_pure = c_.percent(40);
    if (callee.is_pure || c_.percent(70)) callee.result = c_.any_type();
    for (int count = c_.between(0, 3); count > 0; --count) {
      const std::string_view qualifier =
          callee.is_pure || c_.percent(40) ? c_.one_of({"in", "in", "const in"}) : c_.one_of({"out", "inout", "inout"});
      callee.parameters.push_back({qualifier, c_.any_type()});
    }
    if (c_.has(Feature::kTextures) && c_.percent(50)) callee.parameters.push_back({"in", e_.sampler_type()});

    // An overload. The old versions match only exact types, and every argument here has one.
    const auto same_types = [](const Parameter& a, const Parameter& b) { return a.type.name == b.type.name; };
    if (!c_.callees.empty() && c_.percent(40) &&
        !std::ranges::equal(callee.parameters, c_.callees[0].parameters, same_types)) {
      callee.name = c_.callees[0].name;
    }
    return callee;
  }

  void add_callee() {
    const Function callee = draw_signature();
    const std::vector<Place> globals = c_.scope;
    for (Place& global : c_.scope) {
      if (callee.is_pure && global.is_writable()) global.access = Place::Access::kReadOnly;
    }
    std::string list;
    std::vector<Place> outputs;
    for (const auto& [qualifier, type] : callee.parameters) {
      const bool is_handle = type.kind == Type::Kind::kHandle;
      const Place parameter = {
          c_.new_name('p'), type,
          is_handle || qualifier == "const in" ? Place::Access::kReadOnly : Place::Access::kVariable};
      list += fmt::format("{}{} {}{}", list.empty() ? "" : ", ", qualifier,
                          is_handle && c_.dialect.is_es ? "highp " : "", type.declare(parameter.text));
      (qualifier == "out" ? outputs : c_.scope).push_back(parameter);
    }
    const std::string head =
        fmt::format("\n{} {}({})", callee.result ? callee.result->name : "void", callee.name, list);

    std::string earlier = std::exchange(statements_.text, head + " {\n");
    statements_.function = &callee;
    for (const Place& output : outputs) {
      statements_.fill(output, /*with_constants=*/false);
      c_.scope.push_back(output);
    }
    if (!callee.is_pure || c_.percent(60)) {
      declare_locals(c_.between(0, 1));
      statements_.write(statement_count(4));
      for (const Place& local : std::vector(c_.scope.begin() + std::ssize(globals), c_.scope.end())) {
        if (local.is_writable() && c_.percent(50)) statements_.observe(local);
      }
    }
    if (callee.result) statements_.line(fmt::format("return {};", e_.object(*callee.result, 2)));
    const std::string definition = std::exchange(statements_.text, std::move(earlier)) + "}\n";
    const bool is_late = c_.percent(15);
    statements_.text += is_late ? head + ";\n" : definition;
    if (is_late) late_functions_ += definition;

    statements_.function = nullptr;
    c_.scope = globals;
    c_.callees.push_back(callee);
  }

  void add_main(FunctionRef<void()> write_body) {
    const Function main = {"main"};
    statements_.function = &main;
    statements_.text += "\nvoid main() {\n";

    // Until all of those have been written, nothing that might read one is in sight.
    Surroundings all = std::exchange<Surroundings>(c_, {.interface = &interface_});
    for (const Place& place : all.scope) {
      if (!place.is_writable()) c_.scope.push_back(place);
    }
    for (const Place& place : interface_.unwritten) statements_.fill(place, /*with_constants=*/false);
    std::swap<Surroundings>(c_, all);

    // glslang 12 forgets the capability for a small type that only buffers and built-in functions have.
    for (const Numeric type : {ValueType::floating(16), ValueType::integer(16), ValueType::integer(8)}) {
      if (!c_.dialect.suits_glslang || !c_.has_size_of(type)) continue;
      statements_.line(fmt::format("{} = {};", Type::of(type).declare(c_.new_name('v')), e_.constant(type)));
    }
    write_body();
    if (c_.is_in(Stage::kGeometry)) statements_.line("EmitVertex();");
    statements_.text += "}\n";
    statements_.function = nullptr;
  }

  Context c_;
  Expressions e_{c_};
  Interface interface_{e_};
  Statements statements_{e_};
  std::string structs_;
  std::string globals_;
  std::string late_functions_;  // Those that are defined after main.
};

}  // namespace
}  // namespace glsl

std::string generate_glsl(uint64_t seed, const Recipe& recipe) {
  Random random(seed);
  const glsl::Dialect dialect = glsl::draw_dialect(random, recipe);
  const Theme theme = recipe.focus == Recipe::Focus::kAnything ? draw_theme(random) : Theme::kNone;
  glsl::Generator generator(random.bits(), dialect, theme);
  if (recipe.focus == Recipe::Focus::kAlgebra) return generator.algebra();
  if (recipe.focus == Recipe::Focus::kExpressions) return generator.expressions();
  return recipe.focus == Recipe::Focus::kConstants ? generator.constants() : generator.anything();
}

}  // namespace shakedown::fuzz
