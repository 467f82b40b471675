// The table of statements, and those that declare, assign and show values.

#include "fuzzers/glsl/statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "fuzzers/glsl/interface.h"

namespace shakedown::fuzz::glsl {

void Statements::write(int count) {
  budget_ = count;
  run(count);
}

void Statements::run(int count) {
  using Statement = void (Statements::*)();
  static constexpr auto kStatements = std::to_array<Choice<Statement>>({
      {4, Feature::kAlways, &Statements::declaration},
      {10, Feature::kAlways, &Statements::assignment},
      {6, Feature::kAlways, &Statements::compound_assignment},
      {5, Feature::kAlways, &Statements::observation},
      {3, Feature::kRuleShapes, &Statements::observe_shape},
      {1, Feature::kAlways, &Statements::side_effects},
      {4, Feature::kSideEffects, &Statements::side_effects},
      {4, Feature::kCalls, &Statements::any_call},
      {5, Feature::kAtomics, &Statements::atomic},
      {5, Feature::kImages, &Statements::image_write},
      {1, Feature::kSharedMemory, &Statements::barrier},
      {2, Feature::kAlways, &Statements::emission},
      {7, Feature::kIfs, &Statements::selection},
      {4, Feature::kSwitches, &Statements::multiway},
      {1, Feature::kIfs, &Statements::shadowing_block},
      {3, Feature::kMacros, &Statements::conditional_text},
      {7, Feature::kLoops, &Statements::loop},
      {1, Feature::kLoops, &Statements::search},
      {4, Feature::kJumps, &Statements::jump},
      {4, Feature::kDeadCode, &Statements::dead_block},
      {9, Feature::kDenseBranches, &Statements::selection},
      {4, Feature::kDenseBranches, &Statements::jump},
  });
  // A kind that cannot stand here writes nothing, and another is drawn.
  for (int attempts = 4 * count; count > 0 && budget_ > 0 && attempts > 0; --attempts) {
    const size_t before = text.size();
    --budget_;
    (this->*c_.choose(kStatements))();
    text.size() > before ? --count : ++budget_;
  }
}

void Statements::line(std::string_view statement) { text += fmt::format("{:{}}{}\n", "", 2 * indent_, statement); }

std::string Statements::initializer(const Type& type) {
  if (type.is_numeric()) return c_.percent(30) ? e_.constant(type) : e_.convertible(type.numeric, c_.between(0, 2));
  if (!c_.offers(kDesktop450) || c_.percent(85))
    return c_.percent(25) ? e_.constant(type) : e_.object(type, c_.between(0, 2));
  std::string list;
  for (unsigned index = 0; index < type.length; ++index)
    list += (index == 0 ? "" : ", ") + e_.object(type.part(index), 0);
  return "{" + list + "}";
}

Place Statements::declare(const Type& type) {
  Place variable = {c_.new_name('v'), type};
  const std::string declaration =
      (type.holds_only_floats() && c_.has(Feature::kPrecise) ? "precise " : "") +
      (c_.offers(kSince120) && c_.percent(50) ? type.name + " " + variable.text : type.declare(variable.text));
  if (type.holds_only_floats() && c_.has(Feature::kUndefinedFloats) && c_.percent(25)) {
    line(declaration + ";");
  } else if (type.vector_count() <= 4 && c_.percent(15)) {
    line(declaration + ";");
    fill(variable, /*with_constants=*/c_.percent(70));
  } else {
    line(fmt::format("{} = {};", declaration, initializer(type)));
  }
  return c_.scope.emplace_back(variable);
}

void Statements::fill(const Place& place, bool with_constants) {
  const Type& type = place.type;
  const bool is_split = !type.is_value() || (type.vector_count() <= 4 && c_.percent(type.is_numeric() ? 15 : 50));
  const unsigned count = type.is_numeric() ? type.numeric.components : type.length;
  if (!is_split || (type.is_numeric() && count == 1)) {
    return line(fmt::format("{} = {};", place.text, with_constants ? e_.constant(type) : e_.object(type, 1)));
  }
  for (unsigned index = 0; index < count; ++index) {
    const std::string step = type.members.empty() ? fmt::format("[{}]", index) : "." + type.members[index];
    fill({place.text + step, type.is_numeric() ? Type::of(type.numeric.scalar()) : type.part(index)}, with_constants);
  }
}

void Statements::declaration() {
  const Type type = c_.has(Feature::kMatrices) && c_.percent(30) ? c_.matrix() : c_.any_type();
  if (!c_.has(Feature::kConstantExpressions) || c_.percent(75)) {
    declare(type);
    return;
  }
  const Place constant = {c_.new_name('k'), type, Place::Access::kConstant};
  line(fmt::format("const {} = {};", type.declare(constant.text), e_.constant_expression(type, 2)));
  c_.scope.push_back(constant);
}

std::optional<Place> Statements::writable_place() {
  return e_.find_place([](const Type& part) { return part.is_value(); },
                       [](const Place& variable) { return variable.is_writable(); });
}

void Statements::assignment() {
  std::optional<Place> place = writable_place();
  if (!place) return;
  while (!place->type.is_numeric() && c_.percent(70)) place = e_.part_of(*place, c_.below(place->type.length));
  if (const unsigned width = place->type.numeric.components; width > 1 && c_.percent(50)) {
    place = e_.components_of(*place, c_.percent(40) ? 1 : c_.between(1, width));
  }
  const Type& type = place->type;
  if (c_.has(Feature::kConstantStores) && c_.percent(50)) return fill(*place, /*with_constants=*/true);
  const int depth = c_.between(0, 3);
  line(fmt::format("{} = {};", place->text,
                   type.is_numeric() ? e_.convertible(type.numeric, depth) : e_.object(type, depth)));
}

void Statements::compound_assignment() {
  std::optional<Place> place = writable_place();
  if (!place) return;
  const auto update = [&](std::string_view sign, const std::string& operand) {
    line(fmt::format("{} {}= {};", place->text, sign, operand));
  };
  const auto square = [&](Numeric column, unsigned side) {
    return e_.object(Type::matrix(column.wide(side), side), 0);
  };
  while (!place->type.is_numeric()) {
    if (const Type& type = place->type; type.kind == Type::Kind::kMatrix && c_.percent(60)) {
      const Numeric column = type.part(0).numeric;
      switch (c_.below(4)) {
        case 0: return update("*", square(column, type.length));
        case 1: return line(place->text + c_.one_of({"++;", "--;"}));
        case 2: return update("*", e_.value(column.scalar(), 1));
        default: return update("-", e_.object(type, 1));
      }
    }
    place = e_.part_of(*place, c_.below(place->type.length));
  }
  if (const unsigned width = place->type.numeric.components; width > 1 && c_.percent(35)) {
    place = e_.components_of(*place, c_.between(1, width));
  }
  const Numeric type = place->type.numeric;
  if (type.is_bool()) return update("", e_.value(type, 2));
  if (type.is_float() && !type.is_scalar() && c_.has(Feature::kMatrices) && c_.percent(30)) {
    return update("*", square(type, type.components));
  }
  const Numeric operand = c_.percent(25) ? type.scalar() : type;
  const std::string_view sign = type.is_int() && c_.offers(kSince130)
                                    ? c_.one_of({"+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"})
                                    : c_.one_of({"+", "+", "-", "*", "/"});
  const bool may_be_negative = type.is_signed && c_.dialect.suits_glslang;
  if (c_.percent(12) || (sign == "%" && may_be_negative)) return line(place->text + c_.one_of({"++;", "--;"}));
  if (type.is_int() && (sign == "/" || sign == "%")) return update(sign, e_.divisor(operand, 1));
  update(sign, sign.size() == 2 ? e_.below(operand, type.bits, 1) : e_.value(operand, c_.between(0, 2)));
}

void Statements::observation() {
  if (!has_outputs() || (c_.has(Feature::kFewOutputs) && c_.percent(70))) return;
  const Numeric type = c_.numeric();
  const int depth = c_.between(1, 3);
  if (c_.percent(40)) return write_output(type, e_.loose_value(type, depth), /*is_exact=*/false);
  write_output(type, e_.value(type, depth), /*is_exact=*/!type.is_float());
}

void Statements::observe_shape() {
  if (!has_outputs()) return;
  auto [value, type] = e_.loose_shape(c_.percent(20) ? 1 : 0);
  if (type.is_float() && c_.has(Feature::kPrecise) && c_.percent(60)) {
    const std::string name = c_.new_name('v');
    line(fmt::format("precise {} {} = {};", name_of(type), name, std::exchange(value, name)));
  }
  write_output(type, value, /*is_exact=*/false);
}

void Statements::observe(const Place& place) {
  if (!has_outputs()) return;
  if (!place.type.is_numeric() && c_.offers(kSince430) && c_.percent(50)) {
    return line(fmt::format("{} = {};", c_.interface->new_buffer_member(place.type), place.text));
  }
  const Place leaf = e_.leaf_of(place);
  write_output(leaf.type.numeric, leaf.text, /*is_exact=*/!leaf.type.numeric.is_float());
}

// Work for the folders. The front end folds what is `const`, and the passes fold what reaches them through variables.
void Statements::observe_constants() {
  const Numeric type = c_.numeric();
  const bool is_const = c_.percent(c_.dialect.suits_glslang ? 0 : 25);
  Surroundings others = std::exchange<Surroundings>(c_, {});
  for (const Numeric each : {type, type, c_.numeric().wide(type.components)}) {
    const Place& variable = c_.scope.emplace_back(c_.new_name('k'), Type::of(each));
    line(fmt::format("{}{} = {};", is_const ? "const " : "", variable.type.declare(variable.text), e_.constant(each)));
  }
  std::vector<Expressions::Shape> values;
  for (int count = c_.between(2, 5); count > 0; --count) {
    const Numeric result = c_.percent(70) ? type : c_.numeric().wide(type.components);
    values.push_back({e_.loose_value(result, c_.between(1, 2)), result});
  }
  std::swap<Surroundings>(c_, others);
  for (const auto& [value, result] : values) write_output(result, value, /*is_exact=*/false);
}

void Statements::write_output(Numeric type, const std::string& value, bool is_exact) {
  line(c_.interface->output(type, value, /*sums=*/is_exact && in_loop_));
}

}  // namespace shakedown::fuzz::glsl
