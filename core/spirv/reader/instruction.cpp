#include "core/spirv/reader/instruction.h"

#include <spirv-tools/libspirv.h>

#include <bit>
#include <string>
#include <utility>

namespace shakedown::spirv::reader {
namespace {

std::string name_of(spv::Op opcode) {
  const std::string_view name = spvOpcodeString(std::to_underlying(opcode));
  return name == "unknown" ? fmt::format("opcode {}", std::to_underlying(opcode)) : fmt::format("Op{}", name);
}

}  // namespace

Instruction::Instruction(Words module, size_t offset)
    : begin(static_cast<uint32_t>(offset)),
      end(begin + (module[offset] >> spv::WordCountShift)),
      opcode(static_cast<spv::Op>(module[offset] & spv::OpCodeMask)) {
  blamed_for([&] {
    require(end != begin, "the word count is 0");
    if (end > module.size()) reject("truncated: it has {} words, and {} are left", end - begin, module.size() - begin);
    operands = module.subspan(begin + 1, end - begin - 1);

    const auto take_id = [&] {
      const Id id = (*this)[0];
      require(id != 0, "0 is not an id");
      operands = operands.subspan(1);
      return id;
    };
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(opcode, &has_result, &has_type);
    if (has_type) type = take_id();
    if (has_result) result = take_id();
  });
}

std::string_view Instruction::text(size_t first) const {
  static_assert(std::endian::native == std::endian::little, "a string's first letter is in the lowest byte of a word");
  const Words words = from(first);
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  const size_t length = bytes.find('\0');
  require(length != std::string_view::npos, "a string has no end");
  return bytes.substr(0, length);
}

void Instruction::blame(Failure& failure) const {
  if (std::exchange(failure.has_place, true)) return;
  failure.rejection.message = fmt::format("word {}: {}: {}", begin, name_of(opcode), failure.rejection.message);
}

}  // namespace shakedown::spirv::reader
