// The functions and C++ classes that an ELF file's symbol table names. It is much quicker to read than debug
// information.

#pragma once

#include <cstdint>
#include <vector>

namespace shakedown::ralloc {

// It is empty if the file is stripped or cannot be read. The file stays mapped.
class SymbolTable {
 public:
  explicit SymbolTable(const char* path);

  struct Symbol {
    uintptr_t start = 0;
    uintptr_t size = 0;
    const char* name = "";
  };

  // A function, a virtual table or a type_info. `address` is the file's own, from before it was loaded. The name is
  // empty if none covers it.
  Symbol symbol_at(uintptr_t address) const;

 private:
  std::vector<Symbol> symbols_;  // The highest is first.
};

}  // namespace shakedown::ralloc
