#include "fuzzers/glsl/expressions.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace shakedown::fuzz::glsl {
namespace {

bool holds(const Type& type, const std::function<bool(const Type&)>& is_wanted) {
  return is_wanted(type) || std::ranges::any_of(type.parts, [&](const Type& part) { return holds(part, is_wanted); });
}

template <class Make>
std::string construct(const Type& type, const Make& make_part) {
  std::string arguments;
  for (const Type& part : type.parts) arguments += (arguments.empty() ? "" : ", ") + make_part(part);
  return fmt::format("{}({})", type.name, arguments);
}

}  // namespace

std::string Expressions::value(Numeric type, int depth) {
  return depth <= 0 ? leaf(type) : expand(draw_form(type, /*may_be_loose=*/false), type, depth);
}

std::string Expressions::loose_value(Numeric type, int depth) {
  return expand(draw_form(type, /*may_be_loose=*/true), type, depth);
}

std::string Expressions::object(const Type& type, int depth) {
  if (type.is_numeric()) return value(type.numeric, depth);
  const auto is_same = [&](const Type& candidate) { return candidate.name == type.name; };
  if (const std::optional<Place> place = swarm_.percent(60) ? find_place(is_same) : std::nullopt) return place->text;
  if (swarm_.percent(30)) return constant(type);
  return construct(type, [&](const Type& part) { return object(part, 0); });
}

std::string Expressions::constant(Numeric type, Domain domain) {
  return literal(type, draw_constant(swarm_, type, domain));
}

std::string Expressions::constant(const Type& type) {
  if (type.is_numeric()) return constant(type.numeric);
  return construct(type, [&](const Type& part) { return constant(part); });
}

std::string Expressions::below(Numeric type, unsigned limit, int depth) {
  if (swarm_.percent(40)) return literal(type, draw_below(swarm_, limit));
  if (type.is_signed || std::has_single_bit(limit)) {
    return fmt::format("({} & {})", value(type, depth), literal(type, splat(std::bit_floor(limit) - 1)));
  }
  return fmt::format("({} % {})", value(type, depth), literal(type, splat(limit)));
}

std::string Expressions::divisor(Numeric type, int depth) {
  if (swarm_.percent(60)) return constant(type, type.is_signed ? Domain::kSignedDivisor : Domain::kUnsignedDivisor);
  return fmt::format("(({} & {}) | {})", value(type, depth), literal(type, splat(kDivisorMask)),
                     literal(type, splat(1)));
}

Place Expressions::part_of(const Place& place, size_t index) {
  Place part = {place.text, place.type.parts[index], place.is_writable};
  if (place.type.kind == Type::Kind::kStruct) {
    part.text += fmt::format(".m{}", index);
  } else if (!swarm_.has(Feature::kDynamicIndices) || is_indexing_) {
    part.text += fmt::format("[{}]", index);
  } else {
    // An index that reads through another dynamic index could go on for ever.
    is_indexing_ = true;
    part.text += fmt::format("[{}]", below(swarm_.one_of({kInt, kUint}), place.type.parts.size(), 0));
    is_indexing_ = false;
  }
  return part;
}

Place Expressions::leaf_of(Place place) {
  while (!place.type.is_numeric()) place = part_of(place, swarm_.below(place.type.parts.size()));
  return place;
}

const Form& Expressions::draw_form(Numeric type, bool may_be_loose) {
  const std::span<const Form> forms = all_forms();
  const Form* chosen = nullptr;
  unsigned total = 0;
  for (size_t row = 0; row < forms.size(); ++row) {
    const Form& form = forms[row];
    if (!form.gives(type) || !swarm_.has(form.feature) || (form.is_loose && !may_be_loose)) continue;
    // The swarm's subset of the forms is a strong wish: it may have none for this type.
    const unsigned weight = form.weight * (swarm_.has_operation(row) ? 50 : 1);
    total += weight;
    if (swarm_.below(total) < weight) chosen = &form;
  }
  return *chosen;
}

std::string Expressions::expand(const Form& form, Numeric type, int depth) {
  const Use use = {type, swarm_.integer().wide(type.components), swarm_.real().wide(type.components),
                   2 + swarm_.below(3), depth - swarm_.between(1, 2)};
  std::string text;
  std::string last;
  for (size_t index = 0; index < form.pattern.size(); ++index) {
    const char letter = form.pattern[index];
    if (letter == '#') {
      text += name_of(type);
    } else if (letter != '$') {
      text += letter;
    } else {
      if (form.pattern[++index] != '=') last = operand(form.pattern[index], use);
      text += last;
    }
  }
  return text;
}

std::string Expressions::operand(char letter, const Use& use) {
  const Numeric type = use.result;
  const int depth = use.depth;
  switch (letter) {
    case 'T': return value(type, depth);
    case 'S': return value(type.scalar(), depth);
    case 'K': return constant(type);
    case 'B': return value(kBool.wide(type.components), depth);
    case 'b': return value(kBool, depth);
    case 'D': return divisor(type, depth);
    case 'C': return below(swarm_.percent(50) ? use.integer : use.integer.scalar(), type.bits, depth);
    case 'N': return below(kInt, 17, 0);
    case 'I': return value(use.integer, depth);
    case 'F': return small_float(use.real, depth);
    case 'R': return value(use.real, depth);
    case 'V': return value(type.wide(use.width), depth);
    case 'W': return value(kBool.wide(use.width), depth);
    case 'J': return value(use.integer.wide(use.width), depth);
    case 'M': return object(Type::matrix(type, use.width), 0);
    case 'm': return object(Type::matrix(type.wide(use.width), type.components), 0);
    case '2': return value(kFloat.wide(2), depth);
    case '4': return value(kFloat.wide(4), depth);
    case 'U': return value(kUint, depth);
    case 'E': return below(kInt.wide(type.components), 8, 0);
    default: fail("a pattern has an unknown operand");
  }
}

std::string Expressions::leaf(Numeric type) {
  if (swarm_.percent(type.is_bool() ? 8 : 18)) return constant(type);
  const auto is_same = [&](const Type& other) { return other.is_numeric() && other.numeric == type; };
  const auto converts = [&](const Type& other) {
    return other.is_numeric() && (type.is_float() || !other.numeric.is_float());
  };
  std::optional<Place> place = swarm_.percent(80) ? find_place(is_same) : std::nullopt;
  if (place) return place->text;
  if (new_input && swarm_.percent(50)) {
    if (!type.is_bool()) return new_input(type);
    const Numeric compared = kInt.wide(type.components);
    const std::string input = new_input(compared);
    return type.is_scalar() ? fmt::format("({} < {})", input, leaf(compared))
                            : fmt::format("lessThan({}, {})", input, leaf(compared));
  }
  place = find_place(converts);
  if (!place) return constant(type);

  Numeric source = place->type.numeric;
  if (!source.is_scalar()) {
    place->text += '.';
    for (unsigned index = 0; index < type.components; ++index) place->text += "xyzw"[swarm_.below(source.components)];
    source = source.wide(type.components);
  }
  return source == type ? place->text : fmt::format("{}({})", name_of(type), place->text);
}

std::optional<Place> Expressions::find_place(const std::function<bool(const Type&)>& is_wanted) {
  std::vector<const Place*> candidates;
  for (const Place& variable : scope) {
    if (holds(variable.type, is_wanted)) candidates.push_back(&variable);
  }
  if (candidates.empty()) return std::nullopt;
  Place place = *swarm_.pick(candidates);
  while (!is_wanted(place.type)) {
    const std::vector<Type>& parts = place.type.parts;
    size_t index = swarm_.below(parts.size());
    while (!holds(parts[index], is_wanted)) index = (index + 1) % parts.size();
    place = part_of(place, index);
  }
  return place;
}

// The mutator leaves the arguments of bitfieldExtract alone, which it would not do for a mask.
std::string Expressions::small_float(Numeric type, int depth) {
  const auto term = [&] {
    if (swarm_.percent(35)) return constant(type, Domain::kSmallFloat);
    return fmt::format("{}(bitfieldExtract({}, 0, 3))", name_of(type), value(kInt.wide(type.components), depth - 1));
  };
  if (swarm_.percent(50)) return term();
  return fmt::format("({} {} {})", term(), swarm_.one_of({'+', '-', '*'}), term());
}

}  // namespace shakedown::fuzz::glsl
