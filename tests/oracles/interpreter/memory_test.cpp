// The parts of the interpreter that know no instructions: memory, inputs and waves.

#include "oracles/interpreter/memory.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <bit>
#include <set>

#include "oracles/interpreter/comparison.h"
#include "oracles/interpreter/wave.h"

namespace shakedown::interpreter {
namespace {

constexpr ValueType kByte = ValueType::integer(8);
constexpr ValueType kWord = ValueType::integer(32);
constexpr ValueType kFloat = ValueType::floating(32);
constexpr Place kData = {.space = Space::kBuffer};
constexpr std::array<uint32_t, 6> kWords = {0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c, 0x13121110, 0x17161514};

Inputs given_words() { return {{.buffer = kWords}, 0, 0}; }
Scalar exact_float(float value) { return Scalar::exact(std::bit_cast<uint32_t>(value)); }
double low_of(const Scalar& scalar) {
  return scalar.is_exact() ? std::bit_cast<float>(static_cast<uint32_t>(scalar.bits)) : scalar.low;
}
double high_of(const Scalar& scalar) { return scalar.is_exact() ? low_of(scalar) : scalar.high; }

RC_GTEST_PROP(Memory, BehavesAsAnArrayOfBytes, ()) {
  const Inputs inputs = given_words();
  auto model = std::bit_cast<std::array<uint8_t, sizeof kWords>>(kWords);
  Memory memory;
  for (int step = 0; step < 30; ++step) {
    const unsigned size = *rc::gen::element(1U, 2U, 4U, 8U);
    const size_t offset = *rc::gen::resize(100, rc::gen::inRange<size_t>(0, model.size() - size + 1));
    const ValueType type = ValueType::integer(size * 8);
    if (*rc::gen::arbitrary<bool>()) {
      const uint64_t bits = hash_combine(step, offset) & bit_mask(type.bits);
      memory.store(kData.at(offset), type, Scalar::exact(bits));
      for (unsigned byte = 0; byte < size; ++byte) model[offset + byte] = static_cast<uint8_t>(bits >> byte * 8);
    } else {
      uint64_t expected = 0;
      for (unsigned byte = 0; byte < size; ++byte) expected |= uint64_t{model[offset + byte]} << byte * 8;
      RC_ASSERT(memory.load(inputs, kData.at(offset), type).bits == expected);
    }
  }
}

TEST(Memory, KeepsAnIntervalOnlyWhileItIsWhole) {
  const Inputs inputs = given_words();
  Memory memory;
  memory.store(kData, kFloat, Scalar::interval(1, 2));
  EXPECT_EQ(to_string(kWord, memory.load(inputs, kData, kWord)), "the bits of [1, 2]");
  memory.store(kData.at(1), kByte, Scalar::exact(7));
  EXPECT_EQ(to_string(kFloat, memory.load(inputs, kData, kFloat)), "unknown");
  EXPECT_EQ(memory.load(inputs, kData.at(1), kByte).bits, 7);
}

TEST(Memory, OneUndefinedByteSpoilsItsWordAlone) {
  const Inputs inputs = given_words();
  Memory memory;
  memory.store(kData.at(3), kByte, Scalar::undefined());
  EXPECT_TRUE(memory.load(inputs, kData, kWord).is_undefined());
  EXPECT_EQ(memory.load(inputs, kData.at(4), kWord).bits, kWords[1]);
}

TEST(Comparison, SeesBytesAndNotTheStoresThatWroteThem) {
  const Inputs inputs = given_words();
  Memory whole;
  whole.store(kData, kWord, Scalar::exact(0x030201ff));
  Memory part;
  part.store(kData, kByte, Scalar::exact(0xff));
  EXPECT_TRUE(compare(inputs, whole, part).differences.empty());
  EXPECT_TRUE(compare(inputs, part, whole).differences.empty());

  whole.store(kData, kWord, Scalar::exact(0xee0201ff));
  EXPECT_EQ(compare(inputs, whole, part).differences.size(), 1);
  EXPECT_EQ(compare(inputs, part, whole).differences.size(), 1);
}

TEST(Inputs, DependOnTheSeedAndOnEachPartOfThePlace) {
  const auto words = [](uint64_t seed, const Place& start) {
    std::vector<uint64_t> drawn;
    for (uint64_t index = 0; index < 32; ++index)
      drawn.push_back(Inputs({}, seed, 0).at(start.at(index * 4), kWord).bits);
    return drawn;
  };
  EXPECT_EQ(words(1, kData), words(1, kData));
  const std::set different = {words(1, kData),
                              words(2, kData),
                              words(1, {.space = Space::kUniform}),
                              words(1, {.space = Space::kBuffer, .element = 1}),
                              words(1, {.space = Space::kBuffer, .resource = bound_resource(0, 1)}),
                              words(1, {.space = Space::kBuffer, .resource = bound_resource(1, 0)})};
  EXPECT_EQ(different.size(), 6);
}

TEST(Inputs, AreTameFirstAndThenRichInEdges) {
  const auto largest = [](unsigned attempt) {
    uint64_t most = 0;
    for (uint64_t index = 0; index < 200; ++index) {
      most = std::max(most, Inputs({}, 0, attempt).at(kData.at(index * 4), kWord).bits);
    }
    return most;
  };
  EXPECT_LE(largest(0), 7);
  EXPECT_GE(largest(1), 0x80000000);
}

TEST(Inputs, GiveBuiltInsThatAgree) {
  for (unsigned attempt = 0; attempt < 32; ++attempt) {
    const Inputs inputs({.workgroup_size = {8, 16, 1}, .invocations = 3}, 5, attempt);
    const auto read = [&](spv::BuiltIn built_in, unsigned axis = 0) {
      return inputs.at({Space::kInput, 0, built_in_resource(built_in), axis * kSlotBytes}, kWord).bits;
    };
    using enum spv::BuiltIn;
    EXPECT_LT(read(LocalInvocationId), 8);
    EXPECT_LT(read(WorkgroupId, 1), read(NumWorkgroups, 1));
    EXPECT_EQ(read(GlobalInvocationId, 1), read(WorkgroupId, 1) * 16 + read(LocalInvocationId, 1));
    EXPECT_EQ(read(LocalInvocationIndex), read(LocalInvocationId, 1) * 8 + read(LocalInvocationId));
    EXPECT_EQ(read(LocalInvocationIndex), read(SubgroupId) * read(SubgroupSize) + read(SubgroupLocalInvocationId));
    EXPECT_LT(read(InvocationId), 3);
  }
}

Scalar wave_of(uint64_t key, const Scalar& operand) {
  Wave wave(key);
  wave.add(0, kFloat, operand);
  wave.add(1, kFloat, exact_float(0.3F));
  return wave.result(kFloat);
}

RC_GTEST_PROP(Wave, HoldsTheResultOfEveryPointOfAnIntervalAndLittleMore, (uint64_t key)) {
  const auto number = [](int limit) {
    return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(0, limit))) / 997;
  };
  const float low = number(20'000) - 10;
  const float middle = low + number(700);
  const float high = middle + number(700);
  const Scalar point = wave_of(key, exact_float(middle));
  const Scalar range = wave_of(key, Scalar::interval(low, high));
  RC_ASSERT(point.is_exact());
  RC_ASSERT(low_of(range) <= low_of(point) && low_of(point) <= high_of(range));
  RC_ASSERT(high_of(range) - low_of(range) <= 2 * (high - low) + 1e-6);
  RC_ASSERT(low_of(range) > 0 && high_of(range) < 1);
}

TEST(Wave, PassesOnWhatIsNotKnown) {
  EXPECT_TRUE(wave_of(0, Scalar::undefined()).is_undefined());
  EXPECT_EQ(to_string(kFloat, wave_of(0, Scalar::unknown())), "unknown");
  EXPECT_EQ(to_string(kFloat, wave_of(0, Scalar::exact(0x7f800000))), "unknown");
}

}  // namespace
}  // namespace shakedown::interpreter
