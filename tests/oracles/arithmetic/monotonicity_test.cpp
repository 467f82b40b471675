// Passes narrow operands, as when they fold a constant. If that could move a result out of its old interval, or make a
// defined run undefined, the behaviour oracle would raise a false alarm.

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>

#include "oracles/edge_values.h"
#include "tests/oracles/arithmetic/values.h"

namespace shakedown::interpreter {
namespace {

// Evenly, whatever the size of the test case.
uint64_t pick_below(uint64_t limit) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<uint64_t>(0, limit)); }

template <class Choices>
auto pick_from(const Choices& choices) {
  return choices[pick_below(choices.size())];
}

uint64_t pick_bits(ValueType type) {
  if (type.is_bool() || pick_below(3) == 0) return pick_from(edge_values(type));
  if (type.is_int()) return pick_below(9);
  return float_to_bits(static_cast<double>(pick_below(6001)) / 1000 - 2, type.bits);
}

// Further out by up to a few floats, or by up to a few powers of two.
double pick_beyond(double value, double direction, unsigned size) {
  const int precision = static_cast<int>(size) * 3 / 4;
  const double distance = std::ldexp(value == 0 ? 1 : std::abs(value), 2 - static_cast<int>(pick_below(precision + 4)));
  const double beyond = float_from_bits(float_to_bits(value + direction * distance, size), size);
  return std::isfinite(beyond) ? beyond : value;
}

// A value that stands for all that `narrow` does, and often more.
Scalar pick_wider(ValueType type, const Scalar& narrow) {
  const uint64_t choice = pick_below(32);
  if (choice == 0) return Scalar::undefined();
  if (choice == 1 && !narrow.is_undefined()) return Scalar::unknown();
  if (choice < 16 || !has_ends(narrow) || type.is_int()) return narrow;
  if (type.is_bool()) return Scalar::true_or_false();
  const Ends ends = ends_of(narrow, type.bits);
  if (!std::isfinite(ends.low)) return narrow;
  return Scalar::interval(pick_beyond(ends.low, -1, type.bits), pick_beyond(ends.high, 1, type.bits));
}

struct Narrowing {
  std::vector<Vector> wide;
  std::vector<Vector> narrow;
  bool has_poison = false;
};

Narrowing pick_narrowing(const ssa::Signature& signature) {
  Narrowing operands;
  for (const ValueType type : signature.operands) {
    Vector& narrow = operands.narrow.emplace_back(type);
    Vector& wide = operands.wide.emplace_back(type);
    for (unsigned component = 0; component < type.components; ++component) {
      narrow.components[component] = pick_wider(type, Scalar::exact(pick_bits(type)));
      wide.components[component] = pick_wider(type, narrow.components[component]);
      operands.has_poison |= wide.components[component].is_undefined();
    }
  }
  return operands;
}

bool is_inside(const Scalar& narrow, const Scalar& wide, unsigned size) {
  if (wide.may_be_poison()) return true;
  if (wide.state == Scalar::State::kUnknown) return !narrow.may_be_poison();
  if (wide.is_exact()) return narrow.is_exact() && narrow.bits == wide.bits;
  return has_ends(narrow) && wide.low <= ends_of(narrow, size).low && ends_of(narrow, size).high <= wide.high;
}

void assert_monotone(ssa::Op op, const ssa::Signature& signature) {
  const Narrowing operands = pick_narrowing(signature);
  const bool rearranged_first = pick_below(3) == 0;
  const Bounds wide_bounds = rearranged_first ? Bounds::kRearranged : Bounds::kAsWritten;
  const Bounds narrow_bounds = pick_below(2) == 0 ? wide_bounds : Bounds::kAsWritten;
  const Evaluated wide = run(op, operands.wide, signature.result.bits, wide_bounds);
  const Evaluated narrow = run(op, operands.narrow, signature.result.bits, narrow_bounds);
  RC_LOG() << text_of(op, operands.wide) << "  gives " << text_of(wide.value) << '\n'
           << text_of(op, operands.narrow) << "  gives " << text_of(narrow.value) << '\n';

  // Only poison may become anything. Otherwise what is undefined is so for every value of the operands.
  if (wide.outcome == Outcome::kUndefinedBehaviour && !operands.has_poison) RC_ASSERT(narrow.outcome == wide.outcome);
  if (wide.outcome != Outcome::kDefined) return;
  RC_ASSERT(narrow.outcome == Outcome::kDefined);
  for (unsigned component = 0; component < signature.result.components; ++component) {
    const Scalar& before = wide.value.components[component];
    const Scalar& after = narrow.value.components[component];
    RC_ASSERT(is_inside(after, before, signature.result.bits));
    if (before.is_undefined() && !operands.has_poison) RC_ASSERT(after.is_undefined());
  }
}

class Monotonicity : public testing::TestWithParam<ssa::OpInfo> {};

TEST_P(Monotonicity, NarrowerOperandsGiveANarrowerResult) {
  const ssa::Op op = GetParam().op;
  const std::vector<ssa::Signature> signatures = ssa::signatures(op);
  EXPECT_TRUE(rc::check([&] { assert_monotone(op, pick_from(signatures)); }));
}

INSTANTIATE_TEST_SUITE_P(Operations, Monotonicity, testing::ValuesIn(ssa::all_ops().begin(), ssa::all_ops().end()),
                         [](const auto& row) { return std::string(row.param.name); });

}  // namespace
}  // namespace shakedown::interpreter
