#include "fuzzers/spirv/counters.h"

#include <algorithm>
#include <array>
#include <compare>
#include <vector>

#include "core/types/float_bits.h"
#include "fuzzers/spirv/constants.h"

namespace shakedown::fuzz::spirv {
namespace {

struct Comparison {
  spv::Op of_integers;
  spv::Op of_floats;
  bool is_signed;
  bool if_less;
  bool if_equal;
  bool if_greater;

  bool holds(std::strong_ordering order) const { return order == 0 ? if_equal : (order < 0 ? if_less : if_greater); }
  bool holds(uint64_t a, uint64_t b, unsigned bits) const {
    return holds(is_signed ? sign_extend(a, bits) <=> sign_extend(b, bits) : a <=> b);
  }
};

constexpr auto kComparisons = std::to_array<Comparison>({
    {spv::OpIEqual, spv::OpFOrdEqual, false, false, true, false},
    {spv::OpINotEqual, spv::OpFUnordNotEqual, false, true, false, true},
    {spv::OpSLessThan, spv::OpFOrdLessThan, true, true, false, false},
    {spv::OpSLessThanEqual, spv::OpFOrdLessThanEqual, true, true, true, false},
    {spv::OpSGreaterThan, spv::OpFOrdGreaterThan, true, false, false, true},
    {spv::OpSGreaterThanEqual, spv::OpFOrdGreaterThanEqual, true, false, true, true},
    {spv::OpULessThan, spv::OpFUnordLessThan, false, true, false, false},
    {spv::OpULessThanEqual, spv::OpFUnordLessThanEqual, false, true, true, false},
    {spv::OpUGreaterThan, spv::OpFUnordGreaterThan, false, false, false, true},
    {spv::OpUGreaterThanEqual, spv::OpFUnordGreaterThanEqual, false, false, true, true},
});

uint64_t stepped(spv::Op opcode, uint64_t value, uint64_t stride, unsigned bits) {
  switch (opcode) {
    case spv::OpIAdd: return value + stride;
    case spv::OpISub: return value - stride;
    case spv::OpIMul: return value * stride;
    case spv::OpShiftLeftLogical: return value << stride;
    case spv::OpShiftRightLogical: return value >> stride;
    default: return sign_extend(value, bits) >> stride;
  }
}

}  // namespace

Counter::Counter(Expressions& expressions, int trips) : takes_a_step_(trips > 0) {
  Swarm& swarm = expressions.swarm();
  type_ = swarm.integer();
  if (swarm.percent(25)) {
    draw_run_time_count(expressions);
  } else if (swarm.has(Feature::kFloats) && swarm.percent(20)) {
    draw_float_count(expressions, trips);
  } else {
    draw_constant_count(expressions, trips);
  }
}

Id Counter::step(Expressions& expressions, Id value) const {
  return expressions.emit(step_opcode_, type_, {value, stride_});
}

Id Counter::test(Expressions& expressions, Id value) const {
  if (!type_.is_scalar()) value = expressions.emit(spv::OpCompositeExtract, type_.scalar(), {value, lane_});
  return expressions.emit(test_opcode_, kBool, is_bound_first_ ? Operands{bound_, value} : Operands{value, bound_});
}

void Counter::draw_constant_count(Expressions& expressions, int trips) {
  Swarm& swarm = expressions.swarm();
  const unsigned bits = type_.bits;
  step_opcode_ =
      swarm.percent(75)
          ? swarm.one_of({spv::OpIAdd, spv::OpIAdd, spv::OpISub})
          : swarm.one_of({spv::OpIMul, spv::OpShiftLeftLogical, spv::OpShiftRightLogical, spv::OpShiftRightArithmetic});
  uint64_t stride = swarm.one_of({1, 1, 2, 3});
  if (step_opcode_ == spv::OpIMul) ++stride;
  if (step_opcode_ == spv::OpIAdd && swarm.percent(35)) stride = swarm.percent(70) ? -stride : draw_edge(swarm, type_);
  const uint64_t start = (swarm.percent(50) ? 0 : draw_edge(swarm, type_)) + swarm.between(-3, 4);
  std::vector<uint64_t> values = {start & bit_mask(bits)};
  while (std::ssize(values) <= trips)
    values.push_back(stepped(step_opcode_, values.back(), stride, bits) & bit_mask(bits));

  // Whatever the test gives for the last value leaves the loop. A good test gives that for no earlier one.
  constexpr int kAttempts = 8;
  uint64_t bound = 0;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const Comparison& comparison = swarm.pick(kComparisons);
    test_opcode_ = comparison.of_integers;
    bound = (values.back() + swarm.one_of({0, 0, 1, -1})) & bit_mask(bits);
    is_bound_first_ = swarm.percent(25);
    const auto test = [&](uint64_t value) {
      return is_bound_first_ ? comparison.holds(bound, value, bits) : comparison.holds(value, bound, bits);
    };
    leaves_when_ = test(values.back());
    if (std::ranges::count(values, leaves_when_, test) == 1) break;
  }

  if (swarm.percent(20)) type_ = type_.wide(swarm.width());
  lane_ = swarm.below(type_.components);
  Components firsts = draw_constant(swarm, type_);
  firsts.at(lane_) = start;
  Module& module = expressions.module();
  first_ = module.constant(type_, firsts);
  stride_ = module.constant(type_, stride);
  bound_ = module.constant(expressions.with_some_sign(type_.scalar()), bound);
}

// Halves add up exactly, in any order and at any size.
void Counter::draw_float_count(Expressions& expressions, int trips) {
  Swarm& swarm = expressions.swarm();
  type_ = swarm.real();
  const auto halves = [&](int count) {
    return expressions.module().constant(type_, float_to_bits(count / 2.0, type_.bits));
  };
  const int start = swarm.between(-4, 4);
  const int stride = swarm.one_of({1, 2, 2, 3, -1, -2});
  const int last = start + (stride * trips);
  const int bound = last + swarm.one_of({0, 0, 1, -1});
  const Comparison& comparison = swarm.pick(kComparisons);
  step_opcode_ = swarm.one_of({spv::OpFAdd, spv::OpFSub});
  first_ = halves(start);
  stride_ = halves(step_opcode_ == spv::OpFAdd ? stride : -stride);
  bound_ = halves(bound);
  test_opcode_ = comparison.of_floats;
  leaves_when_ = comparison.holds(last <=> bound);
}

void Counter::draw_run_time_count(Expressions& expressions) {
  Swarm& swarm = expressions.swarm();
  const Id unknown = expressions.below(type_, 4, 0);
  const bool counts_down = swarm.percent(30);
  const Id zero = expressions.module().constant(type_, 0);
  first_ = counts_down ? unknown : zero;
  bound_ = counts_down ? zero : unknown;
  stride_ = expressions.module().constant(type_, 1);
  step_opcode_ = counts_down ? spv::OpISub : spv::OpIAdd;
  test_opcode_ = counts_down ? swarm.one_of({spv::OpSGreaterThan, spv::OpSGreaterThanEqual, spv::OpINotEqual})
                             : swarm.one_of({spv::OpSLessThan, spv::OpULessThan, spv::OpULessThanEqual});
  takes_a_step_ = test_opcode_ != spv::OpINotEqual;
}

}  // namespace shakedown::fuzz::spirv
