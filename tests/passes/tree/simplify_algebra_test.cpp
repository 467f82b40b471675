// simplify_algebra, and each of its rules by itself.

#include <fmt/core.h>

#include "passes/tree/algebraic/rule.h"
#include "tests/passes/tree/counting.h"

namespace shakedown::test {
namespace {

using tree::algebraic::Term;

// Spells a pattern out on the globals `f`, `i` and `b`, which are arrays of floats, integers and booleans.
class PatternInstance {
 public:
  PatternInstance(const tree::Shader& shader, unsigned width)
      : shader_(shader), b_(shader.entry_point()), width_(width) {}

  // In place of the value of the last assignment to `to_f`, `to_i` or `to_b`.
  tree::Operation& plant(const Term& pattern) {
    auto& root = build(pattern, BaseType::kInt).to<tree::Operation>();
    const std::string target = "to_" + letter(root.type().value.base);
    for (const tree::Assign* assign : tree::collect<tree::Assign>(shader_.entry_point().body())) {
      if (variable_of(assign->target())->name.view() != target) continue;
      assign->value().replace_with(b_.construct(assign->target().type(), {root}));
    }
    return root;
  }

 private:
  static std::string letter(BaseType base) {
    return base == BaseType::kFloat ? "f" : base == BaseType::kInt ? "i" : "b";
  }

  tree::Expression& build(const Term& term, BaseType base) {
    if (term.kind == Term::Kind::kOperation) {
      std::vector<tree::Expression*> operands;
      for (const Term& operand : term.operands) {
        const BaseType wanted = info(term.op).operands[operands.size()].base;
        operands.push_back(&build(operand, wanted == BaseType::kVoid ? base : wanted));
      }
      return b_.operation(term.op, operands);
    }
    tree::Variable& array = *std::ranges::find(shader_.globals(), letter(base),
                                               [](const tree::Variable& global) { return global.name.view(); });
    const Type& type = vector_type(*array.type->element, width_);
    if (term.kind == Term::Kind::kNumber) return b_.number(type, term.number);
    if (term.demand == Term::Demand::kConstant) return b_.number(type, 5 + term.variable);
    return b_.swizzle(b_.part(b_.reference(array), term.variable), std::string_view("xy").substr(0, width_));
  }

  const tree::Shader& shader_;
  tree::Builder b_;
  unsigned width_;
};

constexpr std::string_view kRuleBench = R"(
  layout(binding = 1) buffer Bench { vec2 floats[3]; ivec2 integers[3]; vec2 f_out; ivec2 i_out; bvec2 b_out; };
  vec2 f[3]; ivec2 i[3]; bvec2 b[3];
  void main() {
    f = floats; i = integers;
    for (int n = 0; n < 3; ++n) b[n] = bvec2(i[n] & 1);
    vec2 to_f = f[0]; ivec2 to_i = i[0]; bvec2 to_b = b[0];
    f_out = to_f; i_out = to_i; b_out = to_b;
  })";

TEST(SimplifyAlgebra, EveryRuleAppliesToItsPatternAndKeepsItsValue) {
  const tree::ShaderPtr bench = compile_tree(kRuleBench);
  for (const tree::algebraic::RuleText& text : tree::algebraic::rule_texts()) {
    for (const unsigned width : {1, 2}) {
      SCOPED_TRACE(fmt::format("{} at width {}", text.pattern, width));
      const tree::algebraic::Rule rule = ssa::algebraic::parse(text);
      const tree::ShaderPtr shader = tree::clone(*bench);
      const tree::Operation& root = PatternInstance(*shader, width).plant(rule.pattern);
      EXPECT_THAT(run_checked(shader, "simplify_algebra"), ChangedAndClean());
      EXPECT_EQ(root.parent(), nullptr);
    }
  }
}

TEST(SimplifyAlgebra, RepeatsAScalarThatIsAllThatIsLeftOfAVectorOperation) {
  auto shader = compile_tree("void main() { uvec2 v = w[0] * uvec2(1) + 0u; w[1] = v.y; }", {"fold_constants"});
  EXPECT_THAT(run_checked(shader, "simplify_algebra"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "imul") + count_of(shader, "iadd"), 0);
}

TEST(SimplifyAlgebra, KeepsInexactRulesOffPreciseCode) {
  auto shader = compile_tree(R"(
    layout(binding = 1) buffer More { float x; float y; };
    void main() { precise float kept = x * 0.0; float dropped = y * 0.0; w[0] = floatBitsToUint(kept + dropped); })");
  EXPECT_THAT(run_checked(shader, "simplify_algebra"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "fmul"), 1);
}

TEST(SimplifyAlgebra, DoesNotTakeTwoReadsOfABufferForOneValue) {
  EXPECT_THAT(run_checked(compile_tree("void main() { w[0] = w[1] - w[1]; }"), "simplify_algebra"),
              UnchangedAndClean());
}

TEST(SimplifyAlgebra, RemovesSwizzlesAndConstructorsThatPassAValueAlong) {
  auto shader = compile_tree(R"(
    struct S { uint a; uint b; };
    void main() {
      uvec3 v;
      v.zyx.zyx = uvec3(w[0], w[1], w[2]);
      w[3] = v.zyx.xy.y + S(v.x, w[4]).b;
    })");
  EXPECT_THAT(run_checked(shader, "simplify_algebra"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "swizzle"), 1);
  EXPECT_EQ(count_of(shader, "construct"), 1);
}

}  // namespace
}  // namespace shakedown::test
