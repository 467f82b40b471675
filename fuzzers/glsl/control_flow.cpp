// Blocks, ifs, switches and jumps, and the preprocessor's conditionals.

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "fuzzers/glsl/interface.h"
#include "fuzzers/glsl/statements.h"

namespace shakedown::fuzz::glsl {
namespace {

constexpr int kMaxNesting = 4;

// It needs no guards, as the numbers are small and a divisor or a count is one of them.
std::string preprocessor_expression(Random& random, int depth) {
  if (depth == 0) return random.one_of({"0", "1", "2", "7", "-3", "0x10", "__VERSION__", "defined(GL_ES)", "!5", "~2"});
  const std::string left = preprocessor_expression(random, depth - 1);
  if (random.percent(25)) return fmt::format("(({} & 63) {})", left, random.one_of({"/ 3", "% 3", "<< 2", ">> 1"}));
  const std::string_view sign = random.one_of({"+", "-", "*", "<", ">=", "==", "!=", "&", "|", "^", "&&", "||"});
  return fmt::format("{} {} {}", left, sign, preprocessor_expression(random, 0));
}

}  // namespace

void Statements::block(std::string_view opening, std::string_view closing, std::string_view first,
                       std::string_view last) {
  const auto outer_variables = std::ssize(c_.scope);
  line(opening);
  ++indent_;
  ++nesting_;
  if (!first.empty()) line(first);
  ++budget_;  // So that it is seldom empty.
  run(c_.percent(5) ? 0 : c_.between(1, 3));
  if (c_.has(Feature::kJumps) && last.empty() && (opening.contains("if") || opening.contains("else")) &&
      c_.percent(c_.has(Feature::kDenseBranches) ? 35 : 15)) {
    if (const std::string jump = draw_jump(); !jump.empty()) line(jump);
  }
  if (!last.empty()) line(last);
  --nesting_;
  --indent_;
  line(closing);
  c_.scope.erase(c_.scope.begin() + outer_variables, c_.scope.end());
}

// A random comparison of integers nearly always goes one way, where one bit of an integer goes both.
std::string Statements::condition() {
  if (c_.is_in(Stage::kFragment) && c_.dialect.is_vulkan() && has_outputs() && c_.percent(3)) {
    c_.interface->require("GL_EXT_demote_to_helper_invocation");
    return "helperInvocationEXT()";
  }
  if (c_.percent(25)) {
    const auto flag = e_.find_place([](const Type& part) { return part.is_numeric() && part.numeric == kBool; });
    if (flag) return flag->text;
  }
  if (c_.percent(70) || !c_.offers(kSince130)) return e_.value(kBool, c_.between(0, 2));
  const std::string number = e_.value(kInt, 0);
  return fmt::format("(({} & {}) {} 0)", number, 1 << c_.below(2), c_.one_of({"==", "!="}));
}

void Statements::selection() {
  if (nesting_ >= kMaxNesting) return;
  block(fmt::format("if ({}) {{", condition()));
  if (c_.percent(15)) block(fmt::format("else if ({}) {{", condition()));
  if (c_.percent(50)) block("else {");
}

void Statements::multiway() {
  if (nesting_ >= kMaxNesting - 1) return;
  const Numeric type = c_.index_type();
  const int least = c_.percent(70) ? 0 : c_.one_of({-2, 100, 0x7ffffff0});
  const std::string selector = e_.below(type, c_.one_of({4, 4, 8}), 1);
  line(fmt::format("switch ({}{}) {{", selector, least == 0 ? "" : " + " + literal(type, splat(least))));

  std::vector<std::string> labels;
  for (int number = 0; number < 5; ++number) {
    const bool is_small = type.is_signed && least < 1000;
    const std::string label = is_small ? e_.constant_equal_to(least + number) : literal(type, splat(least + number));
    if (labels.empty() || c_.percent(55)) labels.push_back(fmt::format("case {}:", label));
  }
  if (c_.percent(65)) labels.emplace_back("default:");
  c_.shuffle(labels);

  const bool was_in_switch = std::exchange(in_switch_, true);
  ++indent_;
  for (const std::string& label : labels) {
    if (&label != &labels.back() && c_.percent(30)) {
      line(label);
    } else {
      std::string jump = c_.percent(15) ? draw_jump() : c_.percent(60) ? "break;" : "";
      // glslang 12 takes an empty block after the last label for no statement.
      if (jump.empty() && &label == &labels.back()) jump = "break;";
      block(label + " {", jump.empty() ? "}" : "} " + jump);
    }
  }
  --indent_;
  in_switch_ = was_in_switch;
  line("}");
}

// The new variable is not yet in scope in its own initialiser.
void Statements::shadowing_block() {
  const std::optional<Place> hidden = e_.find_place(
      [](const Type&) { return true; },
      [](const Place& variable) { return variable.access == Place::Access::kVariable && variable.type.is_value(); });
  if (!hidden || nesting_ >= kMaxNesting) return;
  block("{", "}", fmt::format("{} = {};", hidden->type.declare(hidden->text), e_.object(hidden->type, 1)));
}

// No square leaves 2 when divided by 4. The variable keeps a front end from seeing what the passes will: that a divisor
// is 0, or that an index or a count is out of range.
void Statements::dead_block() {
  if (nesting_ >= kMaxNesting) return;
  const std::string test = fmt::format("if (({0} * {0} & 3) == 2) {{", e_.value(kInt, 0));
  const std::string name = c_.new_name('w');
  const std::string outer = std::exchange(e_.unguarded, name);
  block(test, "}", fmt::format("int {} = {};", name, c_.one_of({0, 0, 0, -1, 4, 32, 64, 0x7fffffff})));
  e_.unguarded = outer;
}

void Statements::conditional_text() {
  if (nesting_ >= kMaxNesting || c_.interface == nullptr) return;
  line(c_.percent(25) ? c_.one_of({"#ifdef GL_ES", "#ifndef UNKNOWN"}) : "#if " + preprocessor_expression(c_, 3));
  block("{");
  if (c_.percent(30)) {
    line("#elif " + preprocessor_expression(c_, 2));
    block("{");
  }
  if (c_.percent(50)) {
    line("#else");
    block("{");
  }
  line("#endif");
}

std::string Statements::draw_jump() {
  const bool may_return = function != nullptr && (nesting_ > 0 || function->name != "main");
  const unsigned kind = c_.below(8);
  if (kind < 3 && (in_loop_ || in_switch_)) return "break;";
  if (kind < 6 && in_loop_ && may_continue_) return "continue;";
  if (kind == 7 && c_.is_in(Stage::kFragment) && has_outputs() && c_.offers(kSince430)) {
    if (!c_.dialect.is_vulkan() || c_.percent(70)) return "discard;";
    c_.interface->require("GL_EXT_demote_to_helper_invocation");
    return "demote;";
  }
  if (!may_return) return "";
  may_have_returned_ = true;
  return function->result ? fmt::format("return {};", e_.object(*function->result, 1)) : "return;";
}

void Statements::jump() {
  const std::string jump = draw_jump();
  if (jump.empty()) return;
  if (nesting_ > 0 && c_.percent(8)) return line(jump);
  line(fmt::format("if ({}) {}{}", condition(), c_.percent(15) ? "{} else " : "", jump));
}

}  // namespace shakedown::fuzz::glsl
