// Makes the SSA shader's types. One type of the tree can become several, as the SSA IR keeps layout in its types.

#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "core/tree/layout.h"
#include "core/types/type_table.h"

namespace shakedown::tree::to_ssa {

inline constexpr uint32_t kCounterBytes = 4;

class Types {
 public:
  explicit Types(TypeTable& table) : table_(table) {}

  // With no layout and no decorations, as a local has it.
  const Type& plain(const Type& type);

  // Of an input or an output: a block keeps what its members declare.
  const Type& varying(const Type& type);

  // With offsets and strides, and with a uint for each boolean or atomic counter.
  const Type& laid_out(const Layout& layout);

  // Images or samplers.
  const Type& handles(const Type& type, spv::ImageFormat format);

  // `element` inside all the array dimensions that `like` has.
  const Type& in_arrays_like(const Type& like, const Type& element);

 private:
  const Type& lay_out_struct(const Layout& layout);

  TypeTable& table_;
  std::map<const Type*, const Type*> plain_structs_;
  std::map<std::tuple<const Type*, Packing, bool>, const Type*> laid_out_structs_;
};

// Declines a size that SPIR-V's 32-bit offsets cannot say.
uint32_t checked_bytes(uint64_t bytes);

// All but those that say where something lies, which a buffer's types say instead, and NonUniform, which derefs say.
std::vector<Decoration> without_placement(std::span<const Decoration> decorations);

}  // namespace shakedown::tree::to_ssa
