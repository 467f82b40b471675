// Loops, with every form of counter and exit.
//
// A counter's start, step and test are drawn freely, and then run here, with wrapping. Those that end soon are kept.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/types/float_bits.h"
#include "fuzzers/glsl/statements.h"

namespace shakedown::fuzz::glsl {
namespace {

constexpr int kMaxTripsOfNest = 40;

struct Relation {
  std::string_view sign;
  std::string_view mirrored;  // With the operands swapped.
  std::string_view opposite;
  bool if_less;
  bool if_equal;
  bool if_greater;
};

constexpr auto kRelations = std::to_array<Relation>({
    {"<", ">", ">=", true, false, false},
    {"<=", ">=", ">", true, true, false},
    {">", "<", "<=", false, false, true},
    {">=", "<=", "<", false, true, true},
    {"!=", "!=", "==", true, false, true},
    {"==", "==", "!=", false, true, false},
});

// A float counter is run as a small int, in quarters.
struct Counter {
  Numeric type;
  uint64_t start = 0;
  std::string_view step = "+";
  uint64_t stride = 1;
  const Relation* relation = nullptr;
  uint64_t bound = 0;
  bool steps_first = false;  // It is first tested after one trip.

  int trips = 0;
  uint64_t greatest = 0;  // In any trip, read as unsigned.

  bool has_sign() const { return type.is_signed || type.is_float(); }

  uint64_t after(uint64_t value) const {
    const auto shifted =
        has_sign() ? static_cast<uint64_t>(sign_extend(value, type.bits) >> (stride & 7)) : value >> (stride & 7);
    switch (step.front()) {
      case '+': value += stride; break;
      case '-': value -= stride; break;
      case '*': value *= stride; break;
      case '<': value <<= stride; break;
      default: value = shifted;
    }
    return value & bit_mask(type.bits);
  }

  bool goes_on(uint64_t value) const {
    if (value == bound) return relation->if_equal;
    const bool is_less = has_sign() ? sign_extend(value, type.bits) < sign_extend(bound, type.bits) : value < bound;
    return is_less ? relation->if_less : relation->if_greater;
  }

  bool ends_within(int max_trips) {
    for (uint64_t value = start; (steps_first && trips == 0) || goes_on(value); value = after(value)) {
      if (++trips > max_trips) return false;
      greatest = std::max(greatest, value);
    }
    return true;
  }

  std::string number(uint64_t bits) const {
    return literal(type, splat(type.is_float() ? float_to_bits(sign_extend(bits, type.bits) / 4.0, type.bits) : bits));
  }
};

Counter draw_counter(Context& c, bool steps_first, int max_trips) {
  const Numeric type = c.has(Feature::kFloats) && c.percent(15) ? c.real() : c.integer();
  const bool may_be_wild = type.is_int() && c.offers(kSince130);
  const uint64_t mask = bit_mask(type.bits);
  while (true) {
    Counter counter = {type};
    counter.steps_first = steps_first;
    counter.start = c.percent(40) ? 0 : c.between(counter.has_sign() ? -4 : 0, 8);
    if (may_be_wild && c.percent(25)) counter.start = draw_constant(c, type)[0] + c.between(-3, 3);
    counter.start &= mask;
    counter.step = may_be_wild && c.percent(15) ? c.one_of({"*", "<<", ">>"}) : c.one_of({"+", "+", "-"});
    counter.stride = c.one_of({1, 1, 1, 2, 3, 4});
    if (may_be_wild && counter.step.size() == 1 && c.percent(12)) counter.stride = draw_constant(c, type)[0] & mask;
    counter.relation = &c.pick(kRelations);

    // Passes set their limits near powers of two.
    const int wanted = std::min(c.percent(8) ? c.one_of({8, 15, 16, 17, 32, 33}) : c.between(0, 4), max_trips);
    counter.bound = counter.start;
    for (int trip = 0; trip < wanted; ++trip) counter.bound = counter.after(counter.bound);
    counter.bound = (counter.bound + c.one_of({0, 0, 0, 1, -1})) & mask;
    if (counter.ends_within(std::min(wanted + 1, max_trips)) && (counter.trips >= wanted - 1)) return counter;
  }
}

}  // namespace

void Statements::loop() {
  if (nesting_ >= 3 || trips_ * 4 > kMaxTripsOfNest) return;
  enum Shape : uint8_t { kFor, kTestInBody, kWhile, kDo, kTestLast, kStepInTest, kStepFirst };
  const Shape shape = c_.one_of({kFor, kFor, kFor, kFor, kTestInBody, kWhile, kDo, kTestLast, kStepInTest, kStepFirst});
  const bool steps_first = shape == kDo || shape == kTestLast;
  Counter counter = draw_counter(c_, steps_first, kMaxTripsOfNest / trips_);
  const bool has_input_bound = counter.type.is_int() && c_.percent(25);
  if (has_input_bound) counter = {counter.type, 0, "+", 1, kRelations.data(), 0, steps_first, 3, 2};
  const Numeric type = counter.type;

  // The counter may be a component of a vector, and may outlive the loop.
  const std::string variable = c_.new_name('i');
  const Numeric whole = c_.has(Feature::kVectors) && c_.percent(10) ? type.wide(2) : type;
  const std::string name = whole.is_scalar() ? variable : variable + ".y";
  std::string start =
      fmt::format("{} {} = {};", name_of(whole), variable, converted(counter.number(counter.start), type, whole));
  const bool outlives = (shape != kFor && shape != kTestInBody) || c_.percent(25);
  if (outlives) line(std::exchange(start, ";"));

  const std::string stride = counter.number(counter.stride);
  std::string step = c_.percent(75) ? fmt::format("{} {}= {}", name, counter.step, stride)
                                    : fmt::format("{0} = {0} {1} {2}", name, counter.step, stride);
  const bool is_by_one = counter.stride == 1 && type.is_int() && (counter.step == "+" || counter.step == "-");
  if (is_by_one && c_.percent(70)) step = fmt::format("{1}{1}{0}", name, counter.step);

  const std::string bound = has_input_bound ? e_.below(type, 4, 0) : counter.number(counter.bound);
  if (has_input_bound) line(fmt::format("{} {}_end = {};", name_of(type), variable, bound));
  const std::string end = has_input_bound ? variable + "_end" : bound;
  const auto test = [&](const std::string& value) {
    if (c_.percent(10)) return fmt::format("!({} {} {})", value, counter.relation->opposite, end);
    return c_.percent(80) ? fmt::format("{} {} {}", value, counter.relation->sign, end)
                          : fmt::format("{} {} {}", end, counter.relation->mirrored, value);
  };
  const std::string exit = c_.percent(70) ? fmt::format("if ({} {} {}) break;", name, counter.relation->opposite, end)
                                          : fmt::format("if ({}) {{}} else break;", test(name));
  const bool steps_in_test = shape == kStepInTest && is_by_one;
  const bool steps_before_body = steps_in_test || shape == kStepFirst;
  const bool is_index = type.bits == 32 && type.is_int() && counter.greatest < 8 && !steps_before_body;
  c_.scope.push_back(
      {name, Type::of(type), Place::Access::kReadOnly, is_index ? static_cast<unsigned>(counter.greatest) + 1 : 0});

  // A second way out, at some trip of the counter or at the word of the inputs.
  std::string second_exit;
  std::string header_test = test(name);
  if (c_.percent(30)) {
    uint64_t value = counter.start;
    for (int trip = c_.between(0, counter.trips); trip > 0; --trip) value = counter.after(value);
    const std::string when =
        c_.percent(60) ? fmt::format("{} {} {}", name, c_.pick(kRelations).sign, counter.number(value)) : condition();
    if (c_.percent(25)) {
      header_test += fmt::format(" && !({})", when);
    } else {
      second_exit = fmt::format("if ({}) break;", when);
    }
  }

  const bool was_in_loop = std::exchange(in_loop_, true);
  const bool could_continue =
      std::exchange(may_continue_, shape == kFor || shape == kTestInBody || shape == kDo || steps_before_body);
  const int outer_trips = std::exchange(trips_, trips_ * std::max(counter.trips, 1));
  const bool is_early = c_.percent(50);
  const std::string first = is_early ? second_exit : "";
  const std::string last = is_early ? "" : second_exit;
  if (shape == kFor) {
    block(fmt::format("for ({} {}; {}) {{", start, header_test, step), "}", first, last);
  } else if (shape == kTestInBody) {
    block(fmt::format("for ({}; {}) {{", start, step), "}", exit, second_exit);
  } else if (shape == kDo) {
    block("do {", fmt::format("}} while ({});", test("(" + step + ")")), first, last);
  } else if (shape == kTestLast) {
    block("while (true) {", "}", second_exit, fmt::format("{}; {}", step, exit));
  } else if (shape == kStepFirst) {
    block(fmt::format("while ({}) {{", header_test), "}", step + ";", second_exit);
  } else if (steps_in_test) {
    block(fmt::format("while ({}) {{", test(fmt::format("{0}{1}{1}", name, counter.step))), "}", first, last);
  } else {
    block(fmt::format("while ({}) {{", header_test), "}", second_exit, step + ";");
  }
  trips_ = outer_trips;
  may_continue_ = could_continue;
  in_loop_ = was_in_loop;

  const auto entry = std::ranges::find(c_.scope, name, &Place::text);
  entry->limit = 0;
  if (!outlives) {
    c_.scope.erase(entry);
  } else if (!c_.has(Feature::kFewOutputs)) {
    observe(Place(*entry));
  }
}

// A loop that writes nothing but its answer, which only steers a branch.
void Statements::search() {
  if (nesting_ >= 3 || trips_ * 4 > kMaxTripsOfNest) return;
  const std::string found = c_.new_name('v');
  const std::string index = c_.new_name('i');
  line(fmt::format("bool {} = {};", found, c_.percent(80) ? "false" : "true"));
  line(fmt::format("int {}_end = {};", index, e_.below(kInt, 4, 0)));
  c_.scope.push_back({index, Type::of(kInt), Place::Access::kReadOnly, 3});
  const std::string test = condition();
  c_.scope.erase(std::ranges::find(c_.scope, index, &Place::text));

  line(fmt::format("for (int {0} = 0; {0} < {0}_end; ++{0}) {{", index));
  if (c_.percent(30)) {
    line(fmt::format("  if ({}) {{ {} = true; break; }}", test, found));
  } else {
    line(fmt::format("  {0} = {0} {1} {2};", found, c_.one_of({"||", "&&", "^^"}), test));
  }
  line("}");
  block(fmt::format("if ({}) {{", found));
}

}  // namespace shakedown::fuzz::glsl
