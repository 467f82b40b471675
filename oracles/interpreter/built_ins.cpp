// The built-in inputs, which must agree with one another and with the execution modes. Indices stay small, as the
// buffers and arrays that they index are small in the other inputs' terms.

#include <algorithm>

#include "oracles/interpreter/inputs.h"

namespace shakedown::interpreter {
namespace {

using spv::BuiltIn;

constexpr uint32_t kWorkgroups = 3;  // On each axis.

}  // namespace

// A number below `count`.
uint32_t Inputs::pick(BuiltIn built_in, unsigned component, uint32_t count) const {
  if (is_first_invocation_ || count == 0) return 0;
  return static_cast<uint32_t>(draw(hash_combine(built_in_resource(built_in), component)) % count);
}

uint32_t Inputs::local_id(unsigned axis) const {
  const uint32_t reach = attempt_ < 2 || attempt_ % 4 == 2 ? 4 : ~0U;
  return pick(BuiltIn::LocalInvocationId, axis, std::min(setting_.workgroup_size[axis % 3], reach));
}

uint32_t Inputs::local_index() const {
  const auto& size = setting_.workgroup_size;
  return (local_id(2) * size[1] + local_id(1)) * size[0] + local_id(0);
}

uint64_t Inputs::integer_built_in(BuiltIn built_in, unsigned component) const {
  const auto& size = setting_.workgroup_size;
  const auto workgroup_id = [&] { return pick(BuiltIn::WorkgroupId, component, attempt_ < 2 ? 1 : kWorkgroups); };
  const auto mask = [&](uint32_t lanes) { return component == 0 ? lanes : 0; };
  switch (built_in) {
    case BuiltIn::LocalInvocationId: return local_id(component);
    case BuiltIn::LocalInvocationIndex: return local_index();
    case BuiltIn::WorkgroupId: return workgroup_id();
    case BuiltIn::WorkgroupSize: return size[component % 3];
    case BuiltIn::GlobalInvocationId: return workgroup_id() * size[component % 3] + local_id(component);
    case BuiltIn::NumWorkgroups: return setting_.buffer ? 1 : kWorkgroups;

    case BuiltIn::SubgroupSize: return kSubgroupSize;
    case BuiltIn::NumSubgroups: return (size[0] * size[1] * size[2] + kSubgroupSize - 1) / kSubgroupSize;
    case BuiltIn::SubgroupId: return local_index() / kSubgroupSize;
    case BuiltIn::SubgroupLocalInvocationId: return lane();
    case BuiltIn::SubgroupEqMask: return mask(1U << lane());
    case BuiltIn::SubgroupGeMask: return mask(~0U << lane());
    case BuiltIn::SubgroupGtMask: return mask(~1U << lane());
    case BuiltIn::SubgroupLeMask: return mask(~(~1U << lane()));
    case BuiltIn::SubgroupLtMask: return mask(~(~0U << lane()));

    case BuiltIn::InvocationId: return pick(built_in, 0, setting_.invocations);
    case BuiltIn::PatchVertices: return 3 + pick(built_in, 0, 2);
    case BuiltIn::BaseVertex:
    case BuiltIn::BaseInstance: return pick(built_in, 0, 2);
    case BuiltIn::VertexIndex: return pick(BuiltIn::BaseVertex, 0, 2) + pick(built_in, 0, 3);
    case BuiltIn::InstanceIndex: return pick(BuiltIn::BaseInstance, 0, 2) + pick(built_in, 0, 3);
    case BuiltIn::SampleMask: return mask(1U << pick(BuiltIn::SampleId, 0, 4) | pick(built_in, 0, 16));
    case BuiltIn::ViewIndex: return pick(built_in, 0, 2);
    case BuiltIn::FragSizeEXT:
    case BuiltIn::FragInvocationCountEXT: return 1 + pick(built_in, component, 2);
    default: return pick(built_in, component, 4);
  }
}

// Nothing, if any float will do.
std::optional<double> Inputs::float_built_in(BuiltIn built_in, unsigned component) const {
  const auto fraction = [&](unsigned index, unsigned count) {
    return static_cast<double>(1 + draw(hash_combine(built_in_resource(built_in), index)) % count) / 32;
  };
  const auto barycentric = [&] {
    return component < 2 ? fraction(component, 15) : 1 - fraction(0, 15) - fraction(1, 15);
  };
  switch (built_in) {
    case BuiltIn::FragCoord: return component < 2 ? pick(built_in, component, 8) + 0.5 : fraction(component, 31);
    case BuiltIn::PointCoord:
    case BuiltIn::SamplePosition: return fraction(component, 31);
    case BuiltIn::TessCoord:
      if (setting_.tessellates_triangles) return barycentric();
      return component < 2 ? fraction(component, 31) : 0;
    case BuiltIn::BaryCoordKHR:
    case BuiltIn::BaryCoordNoPerspKHR: return barycentric();
    default: return std::nullopt;
  }
}

}  // namespace shakedown::interpreter
