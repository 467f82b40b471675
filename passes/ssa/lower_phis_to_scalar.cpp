// Splits each vector phi into scalar phis, so that later passes can drop unused components.
//
//   v = phi(a, b)   =>   x = phi(a.x, b.x);  y = phi(a.y, b.y);  v = vec2(x, y)

#include <array>

#include "core/ssa/builder.h"
#include "core/support/faults.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

Value& component_phi(Builder& b, Phi& wide, unsigned component) {
  Phi& narrow = b.before(wide).phi(wide.type().element());
  alloc::Owner owner = narrow;
  if (planted(Fault::kPhiSourceOnShader)) owner = b.shader();
  for (const PhiSource& source : wide.sources()) {
    narrow.add_source(owner, source.block(), b.at_end_of(source.block()).extract(source.value(), component));
  }
  return narrow.result();
}

void split_phi(Builder& b, Phi& wide) {
  const unsigned width = wide.type().components;
  std::array<Source, kMaxComponents> scalars;
  for (unsigned component = 0; component < width; ++component) scalars[component] = component_phi(b, wide, component);
  wide.replace_with(b.after(wide).vec(std::span(scalars).first(width)));
}

bool split_vector_phis(Function& function) {
  std::vector<Phi*> phis = collect<Phi>(function.blocks());
  std::erase_if(phis, [](const Phi* phi) { return phi->type().is_scalar(); });
  Builder b(function);
  for (Phi* phi : phis) split_phi(b, *phi);
  return !phis.empty();
}

}  // namespace

bool lower_phis_to_scalar(Shader& shader) { return for_each_function(shader, &split_vector_phis); }

}  // namespace shakedown::ssa
