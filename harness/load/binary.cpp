// The bytes of a SPIR-V file to words in the host's order.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <spirv/unified1/spirv.hpp11>

#include "harness/load/instructions.h"
#include "harness/load/languages.h"
#include "harness/load/module_limits.h"
#include "harness/load/tools.h"
#include "harness/load/validation.h"

namespace shakedown::loading {
namespace {

// Slang declares ShaderLayer and ShaderViewportIndex in geometry shaders of any version, though they came with 1.5.
// Applications ship such modules, and at that stage older capabilities allow the same, so they are given those.
void backdate_layer_capabilities(Words& words) {
  constexpr uint32_t kFirstVersionWithThem = 0x00010500;
  if (words[kVersionWord] >= kFirstVersionWithThem) return;
  const Instructions instructions = instructions_of(words);
  const auto is_geometry_entry_point = [](const Instruction& instruction) {
    return instruction.opcode() == spv::Op::OpEntryPoint &&
           instruction.word(1) == std::to_underlying(spv::ExecutionModel::Geometry);
  };
  if (std::ranges::none_of(instructions, is_geometry_entry_point)) return;

  using enum spv::Capability;
  for (const Instruction& instruction : instructions) {
    if (instruction.opcode() != spv::Op::OpCapability) continue;
    const spv::Capability declared{instruction.word(1)};
    if (declared == ShaderLayer) words[instruction.offset + 1] = std::to_underlying(Geometry);
    if (declared == ShaderViewportIndex) words[instruction.offset + 1] = std::to_underlying(MultiViewport);
  }
}

}  // namespace

bool has_spirv_magic(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

Expected<Words> load_binary(std::string_view bytes, const LoadOptions& options) {
  if (bytes.empty()) return invalid("word 0: the file is empty");
  if (bytes.size() >= sizeof(uint32_t) && !has_spirv_magic(bytes)) {
    return invalid("word 0: not SPIR-V: the file does not begin with the magic number 0x07230203");
  }
  Words words(bytes.size() / sizeof(uint32_t));
  if (bytes.size() % sizeof(uint32_t) != 0) {
    return invalid(fmt::format("word {}: truncated: the file's {} bytes are not a whole number of words", words.size(),
                               bytes.size()));
  }
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != spv::MagicNumber) {
    for (uint32_t& word : words) word = std::byteswap(word);
  }
  if (const Expected<void> framing = check_framing(words); !framing) return std::unexpected(framing.error());
  if (const Expected<void> size = check_limits(words); !size) return std::unexpected(size.error());
  backdate_layer_capabilities(words);
  const Expected<void> verdict = options.validate ? validate(words) : Expected<void>();
  if (!verdict) return std::unexpected(verdict.error());
  return words;
}

}  // namespace shakedown::loading
