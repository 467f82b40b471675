// A user's program, whose passes and targets are each wrong in one way.

#include <shakedown/main.h>

#include <algorithm>
#include <cstdlib>
#include <spirv/unified1/spirv.hpp11>
#include <stdexcept>

namespace {

using namespace shakedown;
using Module = std::span<const uint32_t>;

// The index of the first instruction with that opcode, or the size of the module.
size_t find_instruction(Module module, spv::Op opcode) {
  size_t at = 5;
  while (at < module.size() && spv::Op{module[at] & spv::OpCodeMask} != opcode) at += module[at] >> spv::WordCountShift;
  return at;
}

[[gnu::noinline]] void choke_on_xor(Module module) {
  if (find_instruction(module, spv::Op::OpBitwiseXor) < module.size()) std::abort();
}

[[gnu::noinline]] void choke_on_product(Module module) {
  if (find_instruction(module, spv::Op::OpIMul) < module.size()) throw std::logic_error("a product");
}

InProcessTarget::Result chokes(Module module) {
  choke_on_xor(module);
  choke_on_product(module);
  return std::vector(module.begin(), module.end());
}

InProcessTarget::Result adds_for_subtracting(Module module) {
  std::vector made(module.begin(), module.end());
  for (size_t at = 0; (at = find_instruction(made, spv::Op::OpISub)) < made.size();) {
    made[at] = (made[at] & ~spv::OpCodeMask) | static_cast<uint32_t>(spv::Op::OpIAdd);
  }
  return made;
}

bool keeps_scratch(tree::Shader& /*shader*/) { return alloc::make_scratch().release() == nullptr; }

}  // namespace

int main(int argc, char** argv) {
  const char* const pass_name = std::getenv("PASS_NAME");
  return shakedown::main(
      argc, argv,
      {.passes = {{.name = pass_name != nullptr ? pass_name : "keeps_scratch", .on_tree = keeps_scratch}},
       .targets = {
           {.name = "chokes", .transform = chokes},
           {.name = "adds", .transform = adds_for_subtracting, .description = "It adds.", .version = "1.5"},
           {.name = "refuses", .transform = [](Module) { return std::unexpected<std::string>("not today"); }},
           {.name = "truncates", .transform = [](Module all) { return std::vector(all.begin(), all.end() - 1); }}}});
}
