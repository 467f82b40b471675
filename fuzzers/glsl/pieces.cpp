// The statements of a shader of many expressions. Each is a block on one line that needs nothing of the others, so
// that one which fails can be cut out at little cost.

#include <fmt/core.h>

#include <utility>

#include "fuzzers/glsl/interface.h"
#include "fuzzers/glsl/statements.h"

namespace shakedown::fuzz::glsl {
namespace {

enum class Operands : uint8_t {
  kLiterals,   // For a front end's folder.
  kVariables,  // That hold constants: for an optimiser's folder.
  kMixed,      // For algebraic rules.
  kLoaded,     // For the code that is left.
};

// Spellings that a lexer may get wrong: long ones, and those at the ends of a float's range and far beyond.
std::string odd_literal(Random& random) {
  std::string digits;
  for (int count = random.one_of({1, 1, 2, 9, 20, 40}); count > 0; --count)
    digits += random.one_of({'0', '1', '5', '9'});
  digits.insert(random.below(digits.size() + 1), ".");
  const int64_t power = int64_t{1} << random.one_of({8, 16, 31, 32, 32, 33});
  const int64_t exponent = random.one_of<int64_t>({random.between(-3, 3), random.between(-70, 30), -power, 1 - power});
  return fmt::format("{}{}{}", digits, random.one_of({'e', 'E'}), exponent);
}

}  // namespace

void Statements::observe_expression() {
  if (c_.percent(3)) {
    const std::string_view relation = c_.one_of({"== 0.0", "< 0.5", "> 1e-30"});
    const std::string test = fmt::format("({} {})", odd_literal(c_), relation);
    return line(fmt::format("{{ {} }}", c_.interface->output(kBool, test, /*sums=*/false)));
  }
  using enum Operands;
  const Operands operands = c_.one_of({kLiterals, kVariables, kMixed, kMixed, kLoaded});
  const Numeric type = c_.numeric();
  Surroundings others = std::exchange<Surroundings>(c_, {});
  if (operands == kMixed || operands == kLoaded) c_.interface = others.interface;

  std::string block;
  for (int count = operands == kLiterals ? 0 : c_.between(1, 3); count > 0; --count) {
    const Numeric each = c_.percent(70) ? type : c_.numeric().wide(type.components);
    const bool is_loaded = !each.is_bool() && (operands == kLoaded || (operands == kMixed && c_.scope.empty()));
    const Place& variable = c_.scope.emplace_back(c_.new_name('k'), Type::of(each));
    block += fmt::format("{} = {}; ", variable.type.declare(variable.text),
                         is_loaded ? others.interface->new_input(each) : e_.constant(each));
  }
  Expressions::Shape value = c_.has(Feature::kRuleShapes) && operands == kMixed && c_.percent(30)
                                 ? e_.loose_shape(0)
                                 : Expressions::Shape{e_.loose_value(type, c_.one_of({1, 2, 3, 3, 4})), type};
  if (value.type.is_float() && c_.has(Feature::kPrecise)) {
    const std::string name = c_.new_name('v');
    block += fmt::format("precise {} {} = {}; ", name_of(value.type), name, std::exchange(value.text, name));
  }
  std::swap<Surroundings>(c_, others);
  line(fmt::format("{{ {}{} }}", block, c_.interface->output(value.type, value.text, /*sums=*/false)));
}

}  // namespace shakedown::fuzz::glsl
