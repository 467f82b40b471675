#include "ralloc/symbols.h"

#include <backtrace.h>
#include <cxxabi.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <map>
#include <span>
#include <string_view>
#include <utility>

#include "ralloc/block.h"
#include "ralloc/shared.h"
#include "ralloc/symbol_table.h"

namespace shakedown::ralloc {
namespace {

struct Module {
  uintptr_t address;  // That was asked for.
  std::string name = "(unloaded)";
  std::string path = {};
  uintptr_t base = 0;
  uint64_t loads = 0;  // Of all modules, so far.
};

Module module_at(uintptr_t address) {
  Module found{address};
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* data) {
        Module& module = *static_cast<Module*>(data);
        module.loads = info->dlpi_adds;
        for (const ElfW(Phdr) & segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD || module.address - info->dlpi_addr - segment.p_vaddr >= segment.p_memsz)
            continue;
          const std::string_view path = *info->dlpi_name != '\0' ? info->dlpi_name : program_invocation_name;
          module.name = path.substr(path.rfind('/') + 1);
          module.path = *info->dlpi_name != '\0' ? info->dlpi_name : "/proc/self/exe";
          module.base = info->dlpi_addr;
          return 1;
        }
        return 0;
      },
      &found);
  return found;
}

std::string without_anonymous(std::string name) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (size_t at = name.find(kAnonymous); at != std::string::npos; at = name.find(kAnonymous, at)) {
    name.erase(at, kAnonymous.size());
  }
  return name;
}

// From "_ZN2ir5cloneEPv.part.0" to "ir::clone".
std::string plain_name(std::string_view symbol) {
  std::string name(symbol.substr(0, symbol.find('.')));
  char* demangled = name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr;
  if (demangled == nullptr) return name;
  name = without_anonymous(demangled);
  std::free(demangled);
  int depth = 0;
  for (size_t at = name.rfind(')'); at < name.size(); --at) {
    depth += name[at] == ')' ? 1 : name[at] == '(' ? -1 : 0;
    if (depth == 0) return name.substr(0, at);
  }
  return name;
}

// From "_ZTVN2ir4CallE" to "ir::Call".
std::string class_name(std::string_view symbol) {
  std::string name(symbol.substr(0, symbol.find('.')).substr(4));
  char* demangled = abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr);
  if (demangled != nullptr) name = without_anonymous(demangled);
  std::free(demangled);
  return name;
}

class Symbolizer {
 public:
  const std::vector<Frame>& frames(const Stack& stack, Detail detail) {
    const auto [entry, is_new] = of_stacks_.try_emplace({&stack, detail});
    std::vector<Frame>& all = entry->second;
    if (!is_new) return all;
    for (const uintptr_t address : stack.return_addresses) {
      const bool is_site = all.empty();
      for (const Frame& frame : frames(address - 1, detail)) {
        const bool is_last_resort = address == stack.return_addresses.back();
        if (all.empty() && !is_last_resort && frame.function.contains("operator new")) continue;
        all.emplace_back(frame).is_site = is_site;
      }
      if (!all.empty() && all.back().function == "main") break;
    }
    // What starts a thread tells nothing.
    all.erase(std::ranges::find(all.begin() + 1, all.end(), "start_thread", &Frame::function), all.end());
    return all;
  }

  // In the Itanium C++ ABI, an object points just past the word of its virtual table that leads to its type_info.
  const std::vector<std::string>& classes(const void* first_word) {
    const auto [entry, is_new] = of_first_words_.try_emplace(first_word);
    if (!is_new) return entry->second;
    const auto address = reinterpret_cast<uintptr_t>(first_word) - sizeof(void*);
    const SymbolTable::Symbol table = symbol_at(module_at(address), address);
    if (std::string_view(table.name).starts_with("_ZTV") && address % sizeof(void*) == 0) {
      entry->second.push_back(class_name(table.name));
      add_classes(word_at(static_cast<const std::byte*>(first_word) - sizeof(void*)), entry->second);
    }
    return entry->second;
  }

 private:
  SymbolTable::Symbol symbol_at(const Module& module, uintptr_t address) {
    return tables_.try_emplace(module.path, module.path.c_str()).first->second.symbol_at(address - module.base);
  }

  // Whatever its layout, a type_info points to those of the bases. A program built without RTTI has none.
  void add_classes(const void* type_info, std::vector<std::string>& names) {
    const auto address = reinterpret_cast<uintptr_t>(type_info);
    const Module module = module_at(address);
    const SymbolTable::Symbol symbol = symbol_at(module, address);
    if (!std::string_view(symbol.name).starts_with("_ZTI") || symbol.start != address - module.base) return;
    if (std::ranges::count(names, class_name(symbol.name)) == 0) names.push_back(class_name(symbol.name));
    for (size_t offset = 0; offset + sizeof(void*) <= symbol.size; offset += sizeof(void*)) {
      add_classes(word_at(static_cast<const std::byte*>(type_info) + offset), names);
    }
  }

  const std::vector<Frame>& frames(uintptr_t address, Detail detail) {
    const auto [entry, is_new] = of_addresses_.try_emplace({address, detail});
    std::vector<Frame>& all = entry->second;
    if (!is_new) return all;

    const Module module = module_at(address);
    if (detail == Detail::kFull) all = from_debug_information(module, address);
    if (all.empty()) all.emplace_back();
    // Debug information may leave out the class of a local function, and a suppression should serve with it or without.
    std::string& outermost = all.back().function;
    const std::string symbol = plain_name(symbol_at(module, address).name);
    if (outermost.empty() || symbol.ends_with("::" + outermost)) outermost = symbol;

    std::array<char, 16> digits{};
    char* end = std::to_chars(digits.begin(), digits.end(), address - module.base, 16).ptr;
    for (Frame& frame : all) {
      frame.module = module.name;
      if (frame.place.empty()) frame.place = module.name + "+0x" + std::string(digits.data(), end);
      if (frame.function.empty()) frame.function = frame.place;
    }
    return all;
  }

  std::vector<Frame> from_debug_information(const Module& module, uintptr_t address) {
    const auto ignore_error = [](void* /*data*/, const char* /*message*/, int /*number*/) {};
    // A state knows only the modules that were loaded before its first use.
    backtrace_state*& state = states_[{module.path, module.base}];
    if (state == nullptr && loads_ != module.loads) {
      newest_state_ = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
      loads_ = module.loads;
    }
    if (state == nullptr) state = newest_state_;
    std::vector<Frame> all;
    if (state != nullptr) backtrace_pcinfo(state, address, add_frame, ignore_error, &all);
    return all;
  }

  static int add_frame(void* all, uintptr_t /*address*/, const char* file, int line, const char* function) {
    Frame& frame = static_cast<std::vector<Frame>*>(all)->emplace_back();
    if (function != nullptr) frame.function = plain_name(function);
    if (file != nullptr) frame.file = file;
    if (file != nullptr && line != 0) frame.place = frame.file + ":" + std::to_string(line);
    return 0;
  }

  std::map<std::pair<const Stack*, Detail>, std::vector<Frame>> of_stacks_;
  std::map<std::pair<uintptr_t, Detail>, std::vector<Frame>> of_addresses_;
  std::map<const void*, std::vector<std::string>> of_first_words_;
  std::map<std::string, SymbolTable> tables_;
  std::map<std::pair<std::string, uintptr_t>, backtrace_state*> states_;
  backtrace_state* newest_state_ = nullptr;
  uint64_t loads_ = 0;
};

constinit Shared<Symbolizer> symbolizer;

}  // namespace

const std::vector<Frame>& frames_of(const Stack& stack, Detail detail) { return symbolizer->frames(stack, detail); }

const std::vector<std::string>& classes_of(const void* first_word) { return symbolizer->classes(first_word); }

}  // namespace shakedown::ralloc
