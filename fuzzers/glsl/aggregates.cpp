// Expressions that make matrices, arrays and structs, or take them apart.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "fuzzers/glsl/expressions.h"
#include "fuzzers/glsl/interface.h"

namespace shakedown::fuzz::glsl {
namespace {

std::string construct(const Type& type, FunctionRef<std::string(const Type&)> make_part) {
  std::string arguments;
  for (unsigned index = 0; index < type.length; ++index) {
    arguments += (index == 0 ? "" : ", ") + make_part(type.part(index));
  }
  return fmt::format("{}({})", type.name, arguments);
}

}  // namespace

std::string Expressions::object(const Type& type, int depth) {
  if (type.is_numeric()) return value(type.numeric, depth);
  if (type.kind == Type::Kind::kHandle) return c_.interface->handle(type);
  if (type.kind == Type::Kind::kMatrix && depth > 0 && c_.percent(80)) return matrix(type, depth - 1);
  // glslang 12 writes invalid SPIR-V for a choice between arrays or structs of different layouts.
  const bool may_choose = type.kind == Type::Kind::kMatrix || (c_.offers(kDesktop130) && !c_.dialect.suits_glslang);
  if (depth > 0 && may_choose && c_.percent(15)) {
    const std::string condition = value(kBool, 0);
    const std::string first = object(type, 0);
    return fmt::format("({} ? {} : {})", condition, first, object(type, 0));
  }
  if (std::string call = depth > 0 ? pure_call(type, depth) : ""; !call.empty()) return call;
  const auto is_same = [&](const Type& candidate) { return candidate.name == type.name; };
  if (const std::optional<Place> place = c_.percent(65) ? find_place(is_same) : std::nullopt) return place->text;
  // A constructor of many parts would be most of the shader.
  if (c_.interface != nullptr && c_.percent(type.vector_count() > 4 ? 85 : 45)) return c_.interface->new_input(type);
  if (c_.percent(30)) return constant(type);
  return construct(type, [&](const Type& part) { return object(part, 0); });
}

std::string Expressions::constant(const Type& type) {
  if (type.is_numeric()) return constant(type.numeric);
  // One wild float in a matrix would leave little of a product to compare.
  const Domain domain = type.kind == Type::Kind::kMatrix && c_.percent(80) ? Domain::kSmallFloat : Domain::kAny;
  return construct(
      type, [&](const Type& part) { return part.is_numeric() ? constant(part.numeric, domain) : constant(part); });
}

std::string Expressions::constant_expression(const Type& type, int depth) {
  Surroundings constants;
  for (const Place& place : c_.scope) {
    if (place.access == Place::Access::kConstant) constants.scope.push_back(place);
  }
  std::swap<Surroundings>(c_, constants);
  const bool was_constant = std::exchange(is_constant_, true);
  std::string text = object(type, depth);
  is_constant_ = was_constant;
  std::swap<Surroundings>(c_, constants);
  return text;
}

Type Expressions::aggregate(bool may_hold_floats) {
  if (may_hold_floats && c_.has(Feature::kMatrices) && c_.percent(50)) return c_.matrix();
  if (!c_.types.empty()) {
    const Type& type = c_.pick(c_.types);
    if (may_hold_floats || !type.holds_floats()) return type;
  }
  const Numeric scalar = may_hold_floats ? c_.real() : c_.integer();
  const Type element = Type::of(scalar.wide(c_.width()));
  return c_.has(Feature::kArrays) ? Type::array(element, c_.between(1, 3)) : element;
}

std::string Expressions::matrix(const Type& type, int depth) {
  const Numeric column = type.part(0).numeric;
  const unsigned rows = column.components;
  const bool has_any_shape = c_.offers(kSince120);
  const bool has_functions = !is_constant_ || (!c_.dialect.suits_glslang && has_any_shape);
  const auto same = [&] { return object(type, depth); };
  const auto scalar = [&] { return value(column.scalar(), depth); };
  // The operands are drawn in order, which the arguments of one call would not be.
  const auto join = [](std::string_view opening, const auto& first, std::string_view middle, const auto& second) {
    const std::string left = first();
    return fmt::format("{}{}{}{})", opening, left, middle, second());
  };
  const unsigned inner = has_any_shape ? c_.between(2, 4) : rows;
  const unsigned kind = c_.below(!has_functions ? 10 : has_any_shape ? 14 : 11);
  // glslang 12 pads a matrix of 16-bit floats with 32-bit zeros.
  if ((kind == 4 || kind == 6) && column.bits == 16 && c_.dialect.suits_glslang) return same();
  switch (kind) {
    case 0: return "(-" + same() + ")";
    case 1: return join("(", same, c_.one_of({" + ", " - ", " / "}), same);
    case 2: return join("(", same, c_.one_of({" + ", " - ", " * ", " / "}), scalar);
    case 3: return join("(", scalar, c_.one_of({" + ", " - ", " * ", " / "}), same);
    case 4: return fmt::format("{}({})", type.name, scalar());
    case 5: return fmt::format("{}({})", type.name, pieces(column.scalar(), rows * type.length, 0));
    case 6: return has_any_shape ? fmt::format("{}({})", type.name, object(c_.matrix(), depth)) : same();
    case 7:
    case 8:
    case 9:
      return join(
          "(", [&] { return object(Type::matrix(column, inner), depth); }, " * ",
          [&] { return object(Type::matrix(column.wide(inner), type.length), depth); });
    case 10: return join("matrixCompMult(", same, ", ", same);
    case 11:
      return join(
          "outerProduct(", [&] { return value(column, depth); }, ", ",
          [&] { return value(column.wide(type.length), depth); });
    case 12:
      if (rows == type.length && c_.offers(kSince150)) return "inverse(" + same() + ")";
      [[fallthrough]];
    default: return "transpose(" + object(Type::matrix(column.wide(type.length), rows), depth) + ")";
  }
}

// The arguments of a constructor. Some are of another type, and the last may have components to spare.
std::string Expressions::pieces(Numeric scalar, unsigned count, int depth) {
  std::string text;
  for (unsigned given = 0; given < count;) {
    const unsigned width = c_.percent(count > 4 ? 20 : 60) ? 1 : c_.between(2, 4);
    text += (given == 0 ? "" : ", ") + value((c_.percent(15) ? c_.integer() : scalar).wide(width), depth);
    given += width;
  }
  return text;
}

std::string Expressions::part_of_temporary(Numeric type, int depth) {
  const auto is_same = [&](const Type& part) { return part.is_numeric() && part.numeric == type; };
  const auto found = std::ranges::find_if(c_.types, [&](const Type& each) { return each.holds(is_same); });
  Type whole = Type::of(type);
  if (type.is_float() && !type.is_scalar() && c_.has(Feature::kMatrices)) {
    whole = Type::matrix(type, c_.offers(kSince120) ? c_.between(2, 4) : type.components);
  } else if (found != c_.types.end()) {
    whole = *found;
  } else if (c_.has(Feature::kArrays)) {
    whole = Type::array(whole, c_.between(1, 3));
  }
  return descend({object(whole, whole.is_numeric() ? depth : std::max(depth, 1)), whole}, is_same).text;
}

}  // namespace shakedown::fuzz::glsl
