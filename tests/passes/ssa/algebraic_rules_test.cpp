// Builds the pattern of every algebraic rule at every size, applies the rule, and has the interpreter's arithmetic
// compare the two on edge values and on poison.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "core/ssa/builder.h"
#include "core/ssa/print.h"
#include "core/types/float_bits.h"
#include "oracles/arithmetic/evaluate.h"
#include "oracles/edge_values.h"
#include "passes/ssa/algebraic/rule.h"

namespace shakedown::ssa::algebraic {
namespace {

using interpreter::Agreement;
using interpreter::Scalar;
using interpreter::Vector;
using testing::HasSubstr;

constexpr unsigned kFiringsPerSize = 12;
constexpr unsigned kMinAttempts = 64;
constexpr unsigned kMaxAttempts = 4000;
constexpr unsigned kInputsPerFiring = 12;

const std::vector<Signature>& signatures_of(Op op) {
  static std::map<Op, std::vector<Signature>> known;
  const auto [entry, is_new] = known.try_emplace(op);
  if (is_new) entry->second = signatures(op);
  return entry->second;
}

bool is_finite(ValueType type, const Scalar& scalar) {
  if (!scalar.is_exact()) return scalar.state == Scalar::State::kInterval;
  return !type.is_float() || std::isfinite(float_from_bits(scalar.bits, type.bits));
}

// One way to type a pattern and to choose its constants. Each other variable is a swizzle of a register.
class Instance {
 public:
  Instance(std::mt19937& random, bool precise) : random_(random) { b_.set_precise(precise); }

  // False if the types that were drawn do not fit together.
  bool build(const Term& pattern) {
    const std::optional<Source> root = operation(pattern, pick<Signature>(signatures_of(pattern.op)));
    if (!root) return false;
    original_ = root->value->as<Alu>();

    std::vector<Source> operands;
    for (const Use& use : original_->operands()) operands.push_back(use.source());
    Value& twin = b_.alu(pattern.op, operands, original_->type().bits);
    sink_ = &b_.store_register(b_.reg(twin.type()), twin);
    return true;
  }

  // That of its first variable that is not a boolean.
  unsigned size() const {
    for (const Source& variable : variables_) {
      if (variable.value != nullptr && !variable.type().is_bool()) return variable.type().bits;
    }
    return 1;
  }

  bool rewrite(const Rule& rule) const { return apply(rule, sink_->value().to<Alu>()); }

  // Says what is wrong on some new inputs, if anything, and counts the values that it could compare.
  std::string compare(unsigned& compared) {
    inputs_.clear();
    const std::optional<Vector> before = evaluate(*original_);
    if (!before) return "";
    const std::optional<Vector> after = evaluate(sink_->value());
    if (!after) return complaint("undefined behaviour");

    const ValueType type = before->type.element();
    for (unsigned index = 0; index < before->type.components; ++index) {
      const Scalar& old_value = before->components[index];
      const Scalar& new_value = after->components[index];
      const Agreement agreement = interpreter::compare(type, old_value, new_value);
      if (agreement == Agreement::kDiffers || (is_finite(type, old_value) && !is_finite(type, new_value))) {
        return complaint(fmt::format("{} became {}", to_string(type, old_value), to_string(type, new_value)));
      }
      if (agreement != Agreement::kNotCompared) ++compared;
    }
    return "";
  }

 private:
  template <class T>
  const T& pick(std::span<const T> choices) {
    return choices[random_() % choices.size()];
  }

  uint64_t edge_value(ValueType type) {
    const unsigned kind = type.is_int() ? random_() % 3 : 0;
    if (kind == 2) return random_() % (8U << random_() % 4);  // A count that is in range for some size.
    return pick(kind == 1 ? edge_counts(type.element()) : edge_values(type.element()));
  }

  std::optional<Source> operation(const Term& term, const Signature& signature) {
    const bool widens = signature.result.bits > signature.operands[0].bits;
    if (term.demand == (widens ? Term::Demand::kNarrows : Term::Demand::kWidens)) return std::nullopt;

    std::vector<Source> operands;
    for (size_t index = 0; index < term.operands.size(); ++index) {
      const std::optional<Source> source = operand(term.operands[index], signature.operands[index]);
      if (!source) return std::nullopt;
      operands.push_back(*source);
    }
    if (info(term.op).has(OpInfo::kCommutative) && random_() % 2 == 0) std::swap(operands[0], operands[1]);
    return b_.alu(term.op, operands, signature.result.bits);
  }

  std::optional<Source> operand(const Term& term, ValueType type) {
    if (term.kind == Term::Kind::kVariable) {
      Source& variable = variables_[term.variable];
      if (variable.value == nullptr) variable = new_variable(term.demand, type);
      return variable.type() == type ? std::optional(variable) : std::nullopt;
    }
    if (term.kind != Term::Kind::kOperation) return b_.constant(term.literal(type));

    std::vector<const Signature*> fitting;
    for (const Signature& signature : signatures_of(term.op)) {
      if (signature.result == type) fitting.push_back(&signature);
    }
    return fitting.empty() ? std::nullopt : operation(term, *pick<const Signature*>(fitting));
  }

  Source new_variable(Term::Demand demand, ValueType type) {
    if (demand == Term::Demand::kUndefined) return b_.undef(type);
    if (demand == Term::Demand::kConstant) {
      ConstantValue value = ConstantValue::splat(type, edge_value(type));
      if (random_() % 2 == 0) value.bits[type.components - 1] = edge_value(type);
      return b_.constant(value);
    }
    Swizzle swizzle;
    while (swizzle.count < type.components) swizzle.push_back(random_() % kMaxComponents);
    return {b_.load_register(b_.reg(type.with_components(kMaxComponents))), swizzle};
  }

  // Nothing if it is, or may be, undefined behaviour.
  std::optional<Vector> evaluate(Source source) {
    const std::optional<Vector> whole = evaluate_whole(source.value->definition());
    if (!whole) return std::nullopt;
    Vector part{source.type(), {}};
    for (unsigned index = 0; index < source.swizzle.count; ++index) {
      part.components[index] = whole->components[source.swizzle[index]];
    }
    return part;
  }

  std::optional<Vector> evaluate_whole(const Instruction& instruction) {
    Vector result{instruction.type(), {}};
    if (const Alu* alu = instruction.as<Alu>()) {
      std::vector<Vector> operands;
      for (const Use& use : alu->operands()) {
        const std::optional<Vector> value = evaluate(use.source());
        if (!value) return std::nullopt;
        operands.push_back(*value);
      }
      const auto outcome = interpreter::evaluate(alu->op(), operands, interpreter::Bounds::kAsWritten, result);
      return outcome == interpreter::Outcome::kDefined ? std::optional(result) : std::nullopt;
    }

    if (const auto drawn = inputs_.find(instruction.id()); drawn != inputs_.end()) return drawn->second;
    for (unsigned index = 0; index < result.type.components; ++index) {
      if (const Constant* constant = instruction.as<Constant>()) {
        result.components[index] = Scalar::exact(constant->bits(index));
      } else if (instruction.is<LoadRegister>() && random_() % 8 != 0) {
        result.components[index] = Scalar::exact(edge_value(result.type));
      }
    }
    return inputs_[instruction.id()] = result;
  }

  std::string complaint(const std::string& what) const {
    std::string text = fmt::format("{} in\n{}", what, to_string(*shader_));
    for (const auto& [id, input] : inputs_) {
      text += fmt::format("\n%{} =", id);
      for (const Scalar& scalar : std::span(input.components).first(input.type.components)) {
        text += " " + to_string(input.type.element(), scalar);
      }
    }
    return text;
  }

  std::mt19937& random_;
  ShaderPtr shader_ = make_shader(Stage::kCompute);
  Builder b_{shader_->entry_point()};
  std::array<Source, kMaxVariables> variables_;
  Alu* original_ = nullptr;
  StoreRegister* sink_ = nullptr;
  std::map<uint32_t, Vector> inputs_;
};

// Empty if the rule fires at each size that its pattern can have, and is sound wherever it fires.
std::string try_rule(const RuleText& text, bool precise) {
  const Rule rule = parse(text);
  std::mt19937 random(text.pattern.size());
  std::map<unsigned, unsigned> firings;  // By size. One in which all is poison does not count.

  const auto has_enough = [](const auto& entry) { return entry.second >= kFiringsPerSize; };
  for (unsigned attempt = 0; attempt < kMaxAttempts; ++attempt) {
    if (attempt >= kMinAttempts && !firings.empty() && std::ranges::all_of(firings, has_enough)) break;
    Instance instance(random, precise);
    if (!instance.build(rule.pattern)) continue;
    unsigned& count = firings[instance.size()];
    if (count >= kFiringsPerSize || !instance.rewrite(rule)) continue;
    unsigned compared = 0;
    for (unsigned input = 0; input < kInputsPerFiring; ++input) {
      if (std::string wrong = instance.compare(compared); !wrong.empty()) return wrong;
    }
    if (compared > 0) ++count;
  }

  for (const auto& [size, count] : firings) {
    if (count == 0) return fmt::format("it never fired at {} bits", size);
  }
  return firings.empty() ? "its pattern has no type" : "";
}

TEST(AlgebraicRules, EachFiresAtEverySizeAndIsSound) {
  for (const RuleText& text : rule_texts()) {
    EXPECT_EQ(try_rule(text, /*precise=*/!text.pattern.starts_with('~')), "")
        << text.pattern << " => " << text.replacement;
  }
}

TEST(AlgebraicRules, AnInexactOneLeavesPreciseCodeAlone) {
  EXPECT_THAT(try_rule({"~(fadd a 0)", "a"}, /*precise=*/true), HasSubstr("never fired"));
}

TEST(AlgebraicRules, TheTrialSeesUnsoundOnes) {
  const auto verdict = [](const RuleText& text) { return try_rule(text, /*precise=*/false); };
  EXPECT_THAT(verdict({"(select a b false)", "(band a b)"}), HasSubstr("became undefined"));
  EXPECT_THAT(verdict({"(shl (shl a #b) #c)", "(shl a (iadd b c))"}), HasSubstr("became undefined"));
  EXPECT_THAT(verdict({"(iand (ushr a 24) 255)", "(ushr a 24)"}), HasSubstr("i64"));
  EXPECT_THAT(verdict({"(sdiv a 2)", "(sshr a 1)"}), HasSubstr("became"));
  EXPECT_THAT(verdict({"(imul a 0)", "(umod 0 a)"}), HasSubstr("undefined behaviour"));
  EXPECT_THAT(verdict({"(fabs a)", "(sqrt (fmul a a))"}), HasSubstr("became"));
}

}  // namespace
}  // namespace shakedown::ssa::algebraic
