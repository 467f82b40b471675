// Draws a form, and fills in its pattern.

#include "fuzzers/glsl/expressions.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "fuzzers/glsl/interface.h"

namespace shakedown::fuzz::glsl {
namespace {

// Takes all before `end` from the front of `text`, and `end` too.
std::string_view take_until(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string_view draw_word(Random& random, std::string_view words) {
  for (unsigned count = random.below(std::ranges::count(words, ' ') + 1); count > 0; --count) take_until(words, ' ');
  return take_until(words, ' ');
}

bool converts_implicitly(const Context& context, Numeric from, Numeric to) {
  if (from.is_float()) return to.is_float() && to.bits > from.bits;
  if (to.is_float()) return to.bits >= from.bits;
  if (to.bits == from.bits) return !to.is_signed && context.offers(kDesktop400);
  return to.bits > from.bits && (from.is_signed || !to.is_signed || context.has(Feature::kSizedTypes));
}

}  // namespace

std::string Expressions::value(Numeric type, int depth) {
  depth = c_.depth_within(depth);
  return depth <= 0 ? leaf(type) : operation(type, depth, /*may_be_loose=*/false);
}

std::string Expressions::loose_value(Numeric type, int depth) { return operation(type, depth, /*may_be_loose=*/true); }

std::string Expressions::convertible(Numeric type, int depth) {
  const Numeric source = (type.is_float() && c_.percent(40) ? c_.real() : c_.integer()).wide(type.components);
  const bool converts =
      c_.has(Feature::kImplicitConversions) && !type.is_bool() && converts_implicitly(c_, source, type);
  return value(converts ? source : type, depth);
}

// glslang 12 folds only some built-in functions, so for it a constant expression has none.
std::string Expressions::operation(Numeric type, int depth, bool may_be_loose) {
  const bool has_functions = !is_constant_ || (!c_.dialect.suits_glslang && c_.offers(kSince120));
  const Form* form = draw_form(has_functions ? all_forms() : operator_forms(), type, may_be_loose);
  // A user's shader may have a type that its version seems to lack.
  return form != nullptr ? expand(form->pattern, type, depth) : value(type, 0);
}

const Form* Expressions::draw_form(std::span<const Form> forms, Numeric type, bool may_be_loose) {
  const Form* chosen = nullptr;
  unsigned total = 0;
  for (size_t row = 0; row < forms.size(); ++row) {
    const Form& form = forms[row];
    if (!form.fits(type, c_) || (form.has(Form::kLoose) && !may_be_loose)) continue;
    if (form.has(Form::kRunTime) && is_constant_) continue;
    // The swarm's subset of the forms is a strong wish: it may have none for this type.
    const unsigned weight = form.weight * (c_.has_operation(row) ? 30 : 1);
    total += weight;
    if (c_.below(total) < weight) chosen = &form;
  }
  return chosen;
}

std::string Expressions::expand(std::string_view pattern, Numeric type, int depth) {
  Use use = {type, c_.integer().wide(type.components), c_.real().wide(type.components), 2 + c_.below(3),
             depth - c_.between(1, 2)};
  std::string text;
  std::string last;
  while (!pattern.empty()) {
    const char letter = pattern.front();
    pattern.remove_prefix(1);
    if (letter == '#') {
      text += name_of(type);
    } else if (letter == '{') {
      text += draw_word(c_, take_until(pattern, '}'));
    } else if (letter != '$') {
      text += letter;
    } else if (pattern.starts_with('<')) {
      const std::string name(take_until(pattern, '>').substr(1));
      text += value(name.ends_with("vec") ? find_numeric(name + "2")->wide(type.components) : *find_numeric(name),
                    use.depth);
    } else {
      if (pattern.front() != '=') last = operand(pattern.front(), use);
      pattern.remove_prefix(1);
      text += last;
    }
  }
  return text;
}

std::string Expressions::operand(char letter, Use& use) {
  const Numeric type = use.result;
  const int depth = use.depth;
  const unsigned side = type.is_scalar() ? use.width : type.components;
  switch (letter) {
    case 'T': return value(type, depth);
    case 'S': return value(type.scalar(), depth);
    case 'K': return constant(type);
    case 'B': return value(kBool.wide(type.components), depth);
    case 'b': return value(kBool, depth);
    case 'D': return divisor(c_.percent(80) ? type : type.scalar(), depth);
    case 'P': return for_remainder(value(type, depth), type);
    case 'd': return for_remainder(divisor(type, depth), type);
    case 'C': return below(c_.percent(50) ? use.integer : use.integer.scalar(), type.bits, depth);
    case 'N': return bit_field();
    case 'E':
      return c_.percent(70) ? fmt::format("({} - 7)", below(kInt.wide(type.components), 16, 0))
                            : literal(kInt.wide(type.components), splat(c_.between(-150, 128)));
    case 'c': return convertible(type, depth);
    case 'I': return value(use.integer, depth);
    case 'R': return value(use.real, depth);
    case 'O': return index(use.width);
    case 'F': return small_float(type.is_float() ? type : use.real, depth);
    case 'X': return exact_float(type.is_float() ? type : use.real, depth);
    case 'G': return fitting_float(use.real, type, depth);
    case 'V': return value(type.wide(use.width), depth);
    case 'W': return value(kBool.wide(use.width), depth);
    case 'J': return value(use.integer.wide(use.width), depth);
    case 'M': return object(Type::matrix(type, use.width), depth);
    case 'm': return object(Type::matrix(type.wide(use.width), type.components), depth);
    case 'q': return object(Type::matrix(type.wide(side), side), depth);
    case 'A':
    case 'a':
      if (!use.aggregate) use.aggregate = aggregate(/*may_hold_floats=*/letter == 'a');
      return object(*use.aggregate, depth);
    case 's': return shape(type, depth);
    case 'f':
      if (std::string call = pure_call(Type::of(type), depth); !call.empty()) return call;
      return value(type, depth);
    case 'x': return c_.interface != nullptr ? lookup(type, depth) : value(type, depth);
    case 'p': return part_of_temporary(type, depth);
    case 'z': return value(type.wide(use.width), depth) + swizzle(type.wide(use.width), type.components);
    case 'v': return fmt::format("{}({})", name_of(type), pieces(type.scalar(), type.components, depth));
    case 'l': return length(type);
    case 'u': return macro_use(type, depth);
    case 'i': return interpolated(type);
    default: fail("a pattern has an unknown operand");
  }
}

std::string Expressions::pure_call(const Type& result, int depth) {
  const auto gives_result = [&](const Type& part) {
    return part.name == result.name || (part.is_numeric() && result.is_numeric() && !part.numeric.is_float());
  };
  std::vector<const Function*> candidates;
  for (const Function& callee : c_.callees) {
    if (callee.is_pure && callee.result->holds(gives_result)) candidates.push_back(&callee);
  }
  if (candidates.empty()) return "";
  const Function callee = *c_.pick(candidates);
  std::string arguments;
  for (const Parameter& parameter : callee.parameters) {
    arguments += (arguments.empty() ? "" : ", ") + object(parameter.type, depth - 1);
  }
  const Place part = descend({fmt::format("{}({})", callee.name, arguments), *callee.result}, gives_result);
  if (part.type.name == result.name) return part.text;
  const Numeric found = part.type.numeric;
  return fmt::format("{}({}{})", result.name, part.text,
                     found.is_scalar() ? "" : swizzle(found, result.numeric.components));
}

std::string Expressions::macro_use(Numeric type, int depth) {
  if (c_.interface == nullptr) return value(type, depth);
  std::string name = c_.new_name('M');
  const unsigned kind = c_.below(c_.offers(kDesktop130) ? 4 : 3);
  if (kind == 0) {
    c_.interface->define(fmt::format("{} {}", name, constant(type)));
    return name;
  }
  const std::string first = value(type, depth);
  if (kind == 3) {
    // The pasted name is itself a macro, so it is looked at again.
    c_.interface->define(name + "_of(x) x");
    c_.interface->define(fmt::format("{}(head, x) head##_of(x)", name));
    return fmt::format("{0}({0}, {1})", name, first);
  }
  const std::string second = value(type, depth);
  const bool selects = kind == 1 || type.is_bool();
  c_.interface->define(name + (selects ? c_.one_of({"(a, b) a", "(a, b) (b)"}) : "(a, b) (b - a * b)"));
  return fmt::format("{}({}, {})", name, first, second);
}

std::string Expressions::interpolated(Numeric type) {
  const std::optional<Place> input =
      find_place([](const Type& part) { return part.is_numeric() && part.numeric.scalar() == kFloat; },
                 [](const Place& place) { return place.access == Place::Access::kInterpolant; });
  if (!input) return leaf(type);
  const Numeric found = input->type.numeric;
  const std::string_view rest = c_.one_of({"Centroid(@)", "Sample(@, $<int> & 3)", "Offset(@, $<vec2>)"});
  std::string text = "interpolateAt" + expand(rest, type, 0);
  text.replace(text.find('@'), 1, input->text);
  return found.is_scalar() ? converted(text, found, type) : text + swizzle(found, type.components);
}

}  // namespace shakedown::fuzz::glsl
