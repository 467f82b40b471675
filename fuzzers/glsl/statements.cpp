#include "fuzzers/glsl/statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace shakedown::fuzz::glsl {
namespace {

constexpr int kMaxNesting = 3;

}  // namespace

void Statements::write(int count) {
  budget_ = count;
  run(count);
}

void Statements::run(int count) {
  using Statement = void (Statements::*)();
  static constexpr auto kStatements = std::to_array<Choice<Statement>>({
      {4, Feature::kAlways, &Statements::declaration},
      {9, Feature::kAlways, &Statements::assignment},
      {6, Feature::kAlways, &Statements::compound_assignment},
      {6, Feature::kAlways, &Statements::observation},
      {2, Feature::kAtomics, &Statements::atomic},
      {3, Feature::kCalls, &Statements::any_call},
      {7, Feature::kIfs, &Statements::selection},
      {3, Feature::kSwitches, &Statements::multiway},
      {5, Feature::kLoops, &Statements::loop},
      {3, Feature::kJumps, &Statements::jump},
  });
  for (; count > 0 && budget_ > 0; --count) {
    --budget_;
    (this->*swarm_.choose(kStatements))();
  }
}

void Statements::line(std::string_view statement) { text += fmt::format("{:{}}{}\n", "", 2 * indent, statement); }

std::string Statements::new_name(char initial) { return fmt::format("{}{}", initial, next_name++); }

void Statements::block(std::string_view opening, std::string_view closing) {
  std::vector<Place>& scope = expressions_.scope;
  const auto outer_variables = std::ssize(scope);
  line(opening);
  ++indent;
  ++nesting_;
  ++budget_;  // So that it is seldom empty.
  run(swarm_.between(1, 3));
  --nesting_;
  --indent;
  line(closing);
  scope.erase(scope.begin() + outer_variables, scope.end());
}

void Statements::declare(const Type& type) {
  const Type* element = &type;
  while (!element->is_numeric() && element->kind != Type::Kind::kStruct) element = element->parts.data();
  const bool is_float = element->numeric.is_float();
  std::string initializer;
  if (!is_float || !swarm_.has(Feature::kUndefinedFloats) || swarm_.percent(60)) {
    // glslang folds operations on literals itself. Constants reach our folder through variables.
    initializer =
        " = " + (swarm_.percent(40) ? expressions_.constant(type) : expressions_.object(type, swarm_.between(0, 2)));
  }
  const std::string name = new_name('v');
  line(fmt::format("{}{} {}{};", is_float && swarm_.has(Feature::kPrecise) ? "precise " : "", type.name, name,
                   initializer));
  expressions_.scope.push_back({name, type});
}

void Statements::declaration() {
  declare(!types.empty() && swarm_.percent(50) ? swarm_.pick(types) : Type::of(swarm_.numeric()));
}

std::optional<Place> Statements::writable_place() {
  std::vector<const Place*> candidates;
  for (const Place& variable : expressions_.scope) {
    if (variable.is_writable) candidates.push_back(&variable);
  }
  if (candidates.empty()) return std::nullopt;
  return *swarm_.pick(candidates);
}

void Statements::assignment() {
  std::optional<Place> place = writable_place();
  if (!place) return;
  while (!place->type.is_numeric() && swarm_.percent(80)) {
    place = expressions_.part_of(*place, swarm_.below(place->type.parts.size()));
  }
  if (const Numeric whole = place->type.numeric; whole.components > 1 && swarm_.percent(40)) {
    // A run of neighbours, which may wrap round, names no component twice.
    const unsigned count = swarm_.between(1, whole.components);
    const unsigned first = swarm_.below(whole.components);
    std::string selector = ".";
    for (unsigned index = 0; index < count; ++index) selector += "xyzw"[(first + index) % whole.components];
    if (count == 1 && swarm_.has(Feature::kDynamicIndices)) {
      selector = fmt::format("[{}]", expressions_.below(kUint, whole.components, 0));
    }
    place = {place->text + selector, Type::of(whole.wide(count))};
  }
  line(fmt::format("{} = {};", place->text, expressions_.object(place->type, swarm_.between(0, 3))));
}

void Statements::compound_assignment() {
  const std::optional<Place> variable = writable_place();
  if (!variable) return;
  const Place place = expressions_.leaf_of(*variable);
  const Numeric type = place.type.numeric;
  const auto update = [&](std::string_view sign, const std::string& operand) {
    line(fmt::format("{} {}= {};", place.text, sign, operand));
  };
  if (type.is_bool()) return update("", expressions_.value(type, 2));
  switch (swarm_.below(type.is_int() ? 8 : 4)) {
    case 0: return line(place.text + swarm_.one_of({"++;", "--;"}));
    case 4:
    case 5: return update(swarm_.one_of({"&", "|", "^"}), expressions_.value(type, 1));
    case 6: return update(swarm_.one_of({"/", "%"}), expressions_.divisor(type, 1));
    case 7: return update(swarm_.one_of({"<<", ">>"}), expressions_.below(type, type.bits, 1));
    default: return update(swarm_.one_of({"+", "-", "*"}), expressions_.value(type, swarm_.between(0, 2)));
  }
}

void Statements::observation() {
  if (!new_output) return assignment();
  const Numeric type = swarm_.numeric();
  const int depth = swarm_.between(1, 3);
  if (swarm_.percent(40)) return write_output(type, expressions_.loose_value(type, depth), /*is_exact=*/false);
  write_output(type, expressions_.value(type, depth), /*is_exact=*/!type.is_float());
}

void Statements::observe(const Place& place) {
  const Place leaf = expressions_.leaf_of(place);
  write_output(leaf.type.numeric, leaf.text, /*is_exact=*/!leaf.type.numeric.is_float());
}

// Work for the folder: expressions that see only variables whose values are known.
void Statements::observe_constants() {
  const auto new_input = std::exchange(expressions_.new_input, nullptr);
  const std::vector<Place> scope = std::exchange(expressions_.scope, {});
  const Numeric type = swarm_.numeric();
  for (int count = 3; count > 0; --count) {
    const Place& variable = expressions_.scope.emplace_back(new_name('k'), Type::of(type));
    line(fmt::format("{} {} = {};", variable.type.name, variable.text, expressions_.constant(type)));
  }
  for (int count = swarm_.between(2, 6); count > 0; --count) {
    write_output(type, expressions_.loose_value(type, 2), /*is_exact=*/false);
  }
  expressions_.scope = scope;
  expressions_.new_input = new_input;
}

void Statements::write_output(Numeric type, const std::string& value, bool is_exact) {
  const Numeric stored = type.is_bool() ? kUint.wide(type.components) : type;
  // A sum shows every iteration, where a store would show only the last.
  const bool is_summed = is_exact && in_loop_;
  line(fmt::format("{} {} {};", new_output(stored, is_summed), is_summed ? "+=" : "=",
                   stored == type ? value : fmt::format("{}({})", name_of(stored), value)));
}

void Statements::atomic() {
  if (!new_output) return;
  const Numeric type = swarm_.one_of({kInt, kUint});
  const std::string name = new_name('v');
  line(fmt::format("{} {} = atomic{}({}, {});", name_of(type), name,
                   swarm_.one_of({"Add", "Min", "Max", "Xor", "Exchange"}), new_output(type, /*in_buffer=*/true),
                   expressions_.value(type, 1)));
  expressions_.scope.push_back({name, Type::of(type)});
}

void Statements::any_call() {
  if (!callees.empty()) call(swarm_.pick(callees));
}

void Statements::call(const Function& callee) {
  std::vector<Place>& scope = expressions_.scope;
  std::vector<std::string> written;  // The order in which arguments are copied back is undefined, so these must differ.
  std::string arguments;
  for (const auto& [qualifier, type] : callee.parameters) {
    if (!arguments.empty()) arguments += ", ";
    if (qualifier == "in") {
      arguments += expressions_.object(type, 1);
      continue;
    }
    const auto variable = std::ranges::find_if(scope, [&](const Place& place) {
      return place.is_writable && place.type.name == type.name && std::ranges::count(written, place.text) == 0;
    });
    const size_t index = variable - scope.begin();
    if (index == scope.size()) declare(type);
    written.push_back(scope[index].text);
    arguments += written.back();
  }
  if (!callee.result) return line(fmt::format("{}({});", callee.name, arguments));
  const Place result = {new_name('v'), *callee.result};
  line(fmt::format("{} {} = {}({});", result.type.name, result.text, callee.name, arguments));
  scope.push_back(result);
  if (nesting_ > 0) observe(result);
}

void Statements::selection() {
  if (nesting_ >= kMaxNesting) return;
  const std::string opening = fmt::format("if ({}) {{", expressions_.value(kBool, swarm_.between(0, 2)));
  block(opening);
  if (swarm_.percent(50)) block("else {");
}

void Statements::multiway() {
  if (nesting_ >= kMaxNesting) return;
  line(fmt::format("switch ({} & 7) {{", expressions_.value(kInt, 1)));
  const bool was_in_switch = std::exchange(in_switch_, true);
  const int count = swarm_.between(1, 4);
  const int default_case = swarm_.between(0, count + 1);
  int label = -1;
  ++indent;
  for (int index = 0; index < count; ++index) {
    if (swarm_.percent(25)) line(fmt::format("case {}:", ++label));
    label += swarm_.between(1, 2);
    const std::string opening = index == default_case ? "default: {" : fmt::format("case {}: {{", label);
    block(opening, swarm_.percent(65) ? "} break;" : "}");
  }
  --indent;
  in_switch_ = was_in_switch;
  line("}");
}

// The counter is stepped in the loop's header, and nowhere else, so `continue` cannot skip it.
void Statements::loop() {
  if (nesting_ >= kMaxNesting - 1) return;
  const Numeric type = swarm_.integer();
  const std::string name = new_name('i');
  const auto number = [&](int value) { return literal(type, splat(value)); };
  const int first = swarm_.between(type.is_signed ? -3 : 0, 4);
  const int step = swarm_.one_of({1, 1, 2, 3});
  const std::string last = number(first + (step * swarm_.between(0, 4)));
  const std::string bound = expressions_.below(type, 4, 0);
  const auto start_at = [&](const std::string& value) {
    return fmt::format("{} {} = {};", name_of(type), name, value);
  };

  const bool was_in_loop = std::exchange(in_loop_, true);
  expressions_.scope.push_back({name, Type::of(type), /*is_writable=*/false});
  const unsigned form = swarm_.below(6);
  if (form < 2) {
    const std::string_view test = swarm_.one_of({"<", "<=", "!="});
    block(fmt::format("for ({0} {1} {2} {3}; {1} += {4}) {{", start_at(number(first)), name, test, last, number(step)));
  } else if (form == 2) {
    block(fmt::format("for ({0} {1} > {2}; {1} -= {3}) {{", start_at(last), name, number(first), number(step)));
  } else if (form == 3) {
    block(fmt::format("for ({0} {1} < {2}; ++{1}) {{", start_at(number(0)), name, bound));
  } else {
    line(start_at(number(0)));
    form == 4 ? block(fmt::format("while ({}++ < {}) {{", name, bound))
              : block("do {", fmt::format("}} while (++{} < {});", name, bound));
  }
  if (form < 4) expressions_.scope.pop_back();
  in_loop_ = was_in_loop;
}

void Statements::jump() {
  std::vector<std::string> jumps;
  if (in_loop_) jumps = {"break", "break", "continue", "continue"};
  if (in_switch_) jumps.emplace_back("break");
  if (function != nullptr && (nesting_ > 0 || function->name != "main")) {
    jumps.push_back(function->result ? "return " + expressions_.object(*function->result, 1) : "return");
  }
  if (may_discard && nesting_ > 0) jumps.emplace_back("discard");
  if (jumps.empty()) return;
  if (nesting_ > 0 && swarm_.percent(20)) return line(swarm_.pick(jumps) + ";");
  line(fmt::format("if ({}) {};", expressions_.value(kBool, 1), swarm_.pick(jumps)));
}

}  // namespace shakedown::fuzz::glsl
