// The capabilities and extensions that a module declares: those of the shader's environment, and whatever the written
// code needs besides. A pass may do arithmetic on a 16-bit value that the source only loaded and widened, for example.

#pragma once

#include <string_view>
#include <vector>

#include "core/spirv/writer/section.h"
#include "core/ssa/shader.h"

namespace shakedown::spirv::writing {

inline constexpr uint32_t kVersion13 = 0x00010300;
inline constexpr uint32_t kVersion14 = 0x00010400;
inline constexpr uint32_t kVersion15 = 0x00010500;
inline constexpr uint32_t kVersion16 = 0x00010600;

class Requirements {
 public:
  explicit Requirements(const ssa::Shader& shader);

  uint32_t version() const { return version_; }
  bool has(spv::Capability capability) const;

  void add(spv::Capability capability);
  void add_extension(std::string_view name, uint32_t core_since);
  void add_for(spv::Op opcode);
  void add_for(ValueType type);

  void write(Section& section) const;

 private:
  uint32_t version_;
  std::vector<spv::Capability> capabilities_;
  std::vector<std::string_view> extensions_;
};

}  // namespace shakedown::spirv::writing
