#include "core/glsl/semantics/code/overloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code/conversions.h"

namespace shakedown::glsl::code {
namespace {

using Types = std::span<const Type* const>;

Conversion conversion_for(const BuiltInParameter& parameter, const Type* argument) {
  if (parameter.direction == tree::Direction::kOut) return {parameter.type, argument};
  return {argument, parameter.type};
}

bool is_exact(const Overload& overload, Types arguments) {
  return std::ranges::equal(overload.parameters, arguments, {}, &BuiltInParameter::type);
}

// No conversion has an inverse, so an inout parameter takes only its own type.
bool is_viable(const Language& language, const Overload& overload, Types arguments) {
  return std::ranges::equal(overload.parameters, arguments,
                            [&](const BuiltInParameter& parameter, const Type* argument) {
                              if (parameter.direction == tree::Direction::kInOut || takes_place(parameter))
                                return parameter.type == argument;
                              const Conversion conversion = conversion_for(parameter, argument);
                              return converts(language, *conversion.from, *conversion.to);
                            });
}

// For some argument, and worse for none.
bool is_better(const Language& language, const Overload& a, const Overload& b, Types arguments) {
  bool wins = false;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Conversion for_a = conversion_for(a.parameters[index], arguments[index]);
    const Conversion for_b = conversion_for(b.parameters[index], arguments[index]);
    if (for_b.is_better_than(for_a, language)) return false;
    wins |= for_a.is_better_than(for_b, language);
  }
  return wins;
}

std::string call_text(std::string_view name, Types arguments) {
  std::string list;
  for (const Type* argument : arguments) list += (list.empty() ? "" : ", ") + type_name(*argument);
  return fmt::format("{}({})", name, list);
}

Overload overload_of(const FunctionSymbol& function) {
  Overload overload = {.parameters = {}, .declared = &function};
  for (const ParameterSymbol& each : function.parameters) overload.parameters.push_back({each.type, each.direction});
  return overload;
}

}  // namespace

std::vector<Overload> candidates_among(const Symbol& symbol, Types arguments) {
  const OverloadKey key = key_of(arguments);
  auto [at, end] = symbol.overloads.equal_range(key);
  if (at == end) {
    at = symbol.overloads.lower_bound({key.shapes, 0});
    end = symbol.overloads.upper_bound({key.shapes, ~uint64_t{0}});
  }
  std::vector<Overload> candidates;
  for (; at != end; ++at) candidates.push_back(overload_of(at->second));
  return candidates;
}

Overload overload_of(const BuiltInFunction& function) {
  return {.parameters = function.parameters, .built_in = &function};
}

bool takes_place(const BuiltInParameter& parameter) {
  return parameter.needs == BuiltInParameter::Needs::kInterpolant ||
         parameter.needs == BuiltInParameter::Needs::kMemory;
}

const Overload& choose_overload(const Language& language, std::span<const Overload> overloads, Types arguments,
                                std::string_view name, Location where) {
  const auto exact = std::ranges::find_if(overloads, [&](const Overload& each) { return is_exact(each, arguments); });
  if (exact != overloads.end()) return *exact;

  std::vector<const Overload*> viable;
  for (const Overload& overload : overloads) {
    const auto hides_it = [&](const Overload* earlier) {
      return std::ranges::equal(earlier->parameters, overload.parameters, {}, &BuiltInParameter::type,
                                &BuiltInParameter::type);
    };
    if (is_viable(language, overload, arguments) && std::ranges::none_of(viable, hides_it)) viable.push_back(&overload);
  }
  if (viable.empty()) error(where, fmt::format("no function matches the call '{}'", call_text(name, arguments)));

  for (const Overload* candidate : viable) {
    const auto loses = [&](const Overload* other) {
      return other == candidate || (ranks_conversions(language) && is_better(language, *candidate, *other, arguments));
    };
    if (std::ranges::all_of(viable, loses)) return *candidate;
  }
  error(where, fmt::format("the call '{}' is ambiguous: {} functions match it after conversions",
                           call_text(name, arguments), viable.size()));
}

}  // namespace shakedown::glsl::code
