// Makes each use read its value where it was computed, past moves, swizzles and vectors, which opt_dce then removes.
//
//   v = vec3(a.y, a.x, b); w = mov v.yx; fadd(w, w.yx)   =>   fadd(a.xy, a.yx)
//
// Only ALU operands have a swizzle. Any other use moves only if the copy amounts to the whole of another value.

#include "core/ssa/shader.h"
#include "core/support/faults.h"
#include "passes/rewrites.h"
#include "passes/ssa/local_steps.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

bool is_vec(Op op) { return op == Op::kVec2 || op == Op::kVec3 || op == Op::kVec4; }

bool propagate_copies(Function& function) {
  bool changed = false;
  const auto visit = [&](Use& use) { changed |= propagate_copy(use); };

  // In the order of the text, the operands of a copy are settled before it is read, so no chain is followed twice.
  for (const Block& block : function.blocks()) {
    for (const Instruction& instruction : block.instructions()) {
      if (!instruction.is<Phi>()) instruction.for_each_use(visit);
    }
  }
  for (const Phi* phi : collect<Phi>(function.blocks())) phi->for_each_use(visit);
  for (const If* branch : collect_constructs<If>(function.blocks())) visit(branch->condition());
  return changed;
}

}  // namespace

std::optional<Source> copied_from(Source source) {
  const Alu* copy = source.value->as<Alu>();
  if (copy == nullptr) return std::nullopt;
  if (copy->op() == Op::kMov && may_rewrite("mov")) return copy->source(0).then(source.swizzle);
  if (!is_vec(copy->op()) || !may_rewrite("vec")) return std::nullopt;

  Source origin(*copy->source(source.swizzle[0]).value, Swizzle{});
  for (unsigned index = 0; index < source.swizzle.count; ++index) {
    const Source scalar = copy->source(source.swizzle[index]);
    if (scalar.value != origin.value) return std::nullopt;
    origin.swizzle.push_back(scalar.swizzle[0]);
  }
  return origin;
}

bool propagate_copy(Use& use) {
  const bool takes_swizzle = use.user().is<Alu>();
  bool changed = false;
  for (auto origin = copied_from(use.source()); origin; origin = copied_from(*origin)) {
    if (planted(Fault::kPhiSourceTooWide) && use.user().is<PhiSource>() &&
        origin->swizzle == Swizzle::identity(origin->swizzle.count)) {
      origin = Source(*origin->value);
    }
    if (!takes_swizzle && !origin->is_whole()) continue;
    use.set(*origin);
    changed = true;
  }
  return changed;
}

bool opt_copy_prop(Shader& shader) { return for_each_function(shader, &propagate_copies); }

}  // namespace shakedown::ssa
