// The leaves of expressions: variables, and the ways into their parts.

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzzers/glsl/expressions.h"
#include "fuzzers/glsl/interface.h"

namespace shakedown::fuzz::glsl {
namespace {

std::string_view draw_component_names(Random& random) {
  return random.percent(85) ? "xyzw" : random.one_of({"rgba", "stpq"});
}

}  // namespace

std::string Expressions::leaf(Numeric type) {
  if (c_.percent((type.is_bool() ? 8 : 15) * (c_.has(Feature::kDenseBranches) ? 2 : 1))) return constant(type);
  const auto is_same = [&](const Type& other) { return other.is_numeric() && other.numeric == type; };
  const auto converts = [&](const Type& other) {
    return other.is_numeric() && (type.is_float() || !other.numeric.is_float());
  };
  std::optional<Place> place = c_.percent(70) ? find_place(is_same) : std::nullopt;
  if (place) return place->text;
  if (c_.interface != nullptr && c_.percent(type.is_bool() ? 65 : 40)) {
    if (!type.is_bool()) return c_.interface->new_input(type);
    const Numeric compared = kInt.wide(type.components);
    const std::string input = c_.interface->new_input(compared);
    return type.is_scalar() ? fmt::format("({} < {})", input, leaf(compared))
                            : fmt::format("lessThan({}, {})", input, leaf(compared));
  }
  place = find_place(converts);
  if (!place) return c_.interface != nullptr && !type.is_bool() ? c_.interface->new_input(type) : constant(type);
  const Numeric source = place->type.numeric;
  if (source.is_scalar()) return converted(place->text, source, type);
  if (type.is_scalar()) return converted(components_of(*place, 1).text, source.scalar(), type);
  return converted(place->text + swizzle(source, type.components), source.wide(type.components), type);
}

std::optional<Place> Expressions::find_place(FunctionRef<bool(const Type&)> is_wanted,
                                             FunctionRef<bool(const Place&)> is_allowed) {
  std::vector<const Place*> candidates;
  for (const Place& variable : c_.scope) {
    if (is_allowed(variable) && variable.type.holds(is_wanted)) candidates.push_back(&variable);
  }
  if (candidates.empty()) return std::nullopt;
  return descend(*c_.pick(candidates), is_wanted);
}

Place Expressions::descend(Place place, FunctionRef<bool(const Type&)> is_wanted) {
  while (!is_wanted(place.type)) {
    size_t index = c_.below(place.type.length);
    while (!place.type.part(index).holds(is_wanted)) index = (index + 1) % place.type.length;
    place = part_of(place, index);
  }
  return place;
}

std::string Expressions::index(unsigned length) {
  for (const Place& counter : c_.scope) {
    if (counter.limit != 0 && counter.limit <= length && c_.percent(60)) return counter.text;
  }
  // An index that reads through another dynamic index could go on for ever.
  if (!c_.has(Feature::kDynamicIndices) || is_indexing_) return constant_equal_to(draw_below(c_, length)[0]);
  is_indexing_ = true;
  std::string text = below(c_.index_type(), length, 0);
  is_indexing_ = false;
  return text;
}

Place Expressions::part_of(const Place& place, size_t index) {
  const bool is_member = place.type.kind == Type::Kind::kStruct;
  const std::string step = is_member ? "." + place.type.members[index] : "[" + this->index(place.type.length) + "]";
  return {place.text + step, place.type.part(index), place.access};
}

Place Expressions::leaf_of(Place place) {
  return descend(std::move(place), [](const Type& part) { return part.is_numeric(); });
}

Place Expressions::components_of(const Place& vector, unsigned count) {
  const Numeric whole = vector.type.numeric;
  Place part = {vector.text, Type::of(whole.wide(count)), vector.access};
  if (whole.is_scalar()) return part;
  if (count > 1 || c_.percent(50)) {
    std::string letters(draw_component_names(c_).substr(0, whole.components));
    c_.shuffle(letters);
    // Some are taken in two steps.
    const unsigned taken = c_.percent(20) ? c_.between(count, whole.components) : count;
    part.text += "." + letters.substr(0, taken);
    return taken == count ? part : components_of({part.text, Type::of(whole.wide(taken)), part.access}, count);
  }
  part.text += "[" + index(whole.components) + "]";
  return part;
}

std::string Expressions::swizzle(Numeric vector, unsigned count) {
  const std::string_view names = draw_component_names(c_);
  const bool is_in_order = count <= vector.components && c_.percent(15);
  std::string text = ".";
  for (unsigned index = 0; index < count; ++index) text += names[is_in_order ? index : c_.below(vector.components)];
  return text;
}

std::string Expressions::length(Numeric type) {
  const bool takes_vectors = c_.offers(kDesktop450) && c_.percent(30);
  const std::optional<Place> place = find_place([&](const Type& part) {
    const bool has_components = part.kind == Type::Kind::kMatrix || (part.is_numeric() && !part.numeric.is_scalar());
    return takes_vectors ? has_components : part.kind == Type::Kind::kArray && part.is_value();
  });
  return place ? converted(place->text + ".length()", kInt, type) : leaf(type);
}

}  // namespace shakedown::fuzz::glsl
