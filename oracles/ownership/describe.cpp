#include "oracles/ownership/describe.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <cctype>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "core/alloc/heap.h"

namespace shakedown::ownership {
namespace {

using alloc::Header;

// From "bool shakedown::ssa::(anonymous namespace)::Splitter::run(Phi &)" to "Splitter::run".
std::string unqualified(std::string name) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (size_t at = name.find(kAnonymous); at != std::string::npos; at = name.find(kAnonymous)) {
    name.erase(at, kAnonymous.size());
  }
  std::string_view rest = std::string_view(name).substr(0, name.find('('));
  if (const size_t start = rest.find("shakedown::"); start != std::string_view::npos) {
    rest.remove_prefix(rest.rfind("shakedown::"));
  }
  while (rest.contains("::") && std::islower(static_cast<unsigned char>(rest.front())) != 0) {
    rest.remove_prefix(rest.find("::") + 2);
  }
  return std::string(rest);
}

}  // namespace

std::string type_name(const Header& block) {
  if (block.layout == nullptr) return "untyped block";
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(block.layout->type->name(), nullptr, nullptr, nullptr), std::free);
  return unqualified(demangled.get()) + (block.layout->is_array ? "[]" : "");
}

std::string function_name(alloc::Site site) {
  // A user's function is in no namespace of ours, so it still has its result's type before it.
  const std::string name = unqualified(site.function_name());
  return name.contains('<') || name.contains("operator") ? name : name.substr(name.find_last_of(" &*") + 1);
}

std::string describe(alloc::Site site) {
  return fmt::format("in {} at {}:{}", function_name(site), site.file_name(), site.line());
}

std::string describe(const Header& block) {
  std::string text = fmt::format("{} ({} bytes), made {}", type_name(block), block.size, describe(block.made));
  if (block.moved.line() != 0) text += "\nlast moved   " + describe(block.moved);
  if (block.state == alloc::State::kFreed) {
    const bool is_by_handle = function_name(block.freed).starts_with("FreeRoot");
    text += "\nfreed        " + (is_by_handle ? "with its root, as that went out of scope" : describe(block.freed));
  }
  return text;
}

std::string label(const Header& block) {
  const bool has_label = block.is_alive() && block.layout != nullptr && block.layout->label != nullptr;
  return has_label ? block.layout->label(block.bytes()) : "";
}

std::string chain_of_owners(const Header& block) {
  std::string chain;
  for (const Header* owner = block.owner; owner != nullptr; owner = owner->owner) {
    if (alloc::find_block(owner->bytes()) != owner) return "a block whose memory has since been reused";
    const std::string name = label(*owner);
    chain = fmt::format("{}{}{}", name.empty() ? type_name(*owner) : name, chain.empty() ? "" : " > ", chain);
    // A freed owner's own owner may have been reused.
    if (owner->state == alloc::State::kFreed) return fmt::format("{} (made {})", chain, describe(owner->made));
  }
  return chain.empty() ? "nothing" : chain;
}

std::string subject(const Header& block) {
  return fmt::format("{} from {}", type_name(block), function_name(block.made));
}

}  // namespace shakedown::ownership
