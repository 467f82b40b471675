// The functions that an ELF file's symbol table names. It is much quicker to read than debug information.

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace shakedown::ralloc {

// It is empty if the file is stripped or cannot be read. The file stays mapped.
class SymbolTable {
 public:
  explicit SymbolTable(const char* path);

  // `address` is the file's own, from before it was loaded. Empty if no function covers it.
  std::string_view function_at(uintptr_t address) const;

 private:
  struct Function {
    uintptr_t start;
    uintptr_t size;
    const char* name;
  };

  std::vector<Function> functions_;  // The highest is first.
};

}  // namespace shakedown::ralloc
