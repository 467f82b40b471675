#pragma once

#include <array>
#include <cstdint>
#include <spirv/unified1/spirv.hpp11>

#include "core/alloc/array.h"

namespace shakedown {

struct ExecutionMode {
  spv::ExecutionMode mode{};
  uint32_t operand_count = 0;
  std::array<uint32_t, 3> operands{};  // Literals: LocalSizeId and the WorkgroupSize built-in become LocalSize.

  void list_fields(alloc::Fields& fields) const { fields.data(*this); }
};

// What a shader asks of the device. Passes leave it alone.
struct Environment : alloc::Object {
  uint32_t spirv_version = 0x00010300;
  spv::AddressingModel addressing_model = spv::AddressingModel::Logical;
  spv::MemoryModel memory_model = spv::MemoryModel::GLSL450;
  alloc::Array<spv::Capability> capabilities;
  alloc::Text extensions;  // Their names, each followed by a space.
  alloc::Array<ExecutionMode> execution_modes;

  void list_fields(alloc::Fields& fields) const {
    fields.owns("capabilities", capabilities);
    fields.owns("extensions", extensions);
    fields.owns("execution_modes", execution_modes);
  }
};

}  // namespace shakedown
