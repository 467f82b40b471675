// What names mean, scope by scope.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/glsl/source.h"
#include "core/tree/shader.h"

namespace shakedown::glsl {

// The qualifiers of an image, a buffer or a member of one.
struct MemoryAccess {
  bool coherent = false;
  bool is_volatile = false;
  bool restrict = false;
  bool read_only = false;
  bool write_only = false;

  bool operator==(const MemoryAccess&) const = default;
};

struct VariableSymbol {
  // An array whose size comes later, from a redeclaration, a layout or its largest index, has length 0 until linking.
  // So may a member of a block. Only the last member of a storage block stays so, as a run-time array.
  tree::Variable* variable = nullptr;
  std::optional<uint32_t> member = {};  // For a member of a block that has no instance name.
  Location declared = {};               // It has no file for a built-in.

  bool is_read_only = false;  // It is const, a uniform or an input.
  bool is_precise = false;
  MemoryAccess access = {};  // A member of a storage block has its own as well, as decorations.
};

struct ParameterSymbol {
  const Type* type;
  tree::Direction direction = tree::Direction::kIn;
  bool is_const = false;
  bool is_precise = false;
  MemoryAccess access = {};
};

struct FunctionSymbol {
  tree::Function* function = nullptr;
  std::vector<ParameterSymbol> parameters = {};
  Location declared = {};
  bool returns_precise = false;
};

// Hashes of a list of types. No implicit conversion changes `shapes`, so a call shares it with each function that fits.
struct OverloadKey {
  uint64_t shapes = 0;
  uint64_t types = 0;

  auto operator<=>(const OverloadKey&) const = default;
};

OverloadKey key_of(std::span<const Type* const> types);
OverloadKey key_of(const FunctionSymbol& function);

struct Symbol {
  enum class Kind : uint8_t { kVariable, kStruct, kFunctions, kBlockName };

  Kind kind = Kind::kVariable;
  VariableSymbol variable = {};
  const Type* type = nullptr;
  std::multimap<OverloadKey, FunctionSymbol> overloads = {};
};

// Of one unit. The names are the syntax tree's, and a symbol keeps its address until its scope ends.
class SymbolTable {
 public:
  SymbolTable();

  void enter_scope();
  void leave_scope();
  bool is_global_scope() const { return scopes_.size() == 1; }

  Symbol* find(std::string_view name);
  Symbol* find_in_this_scope(std::string_view name);

  // The name is not yet in that scope.
  Symbol& add(std::string_view name, Symbol symbol);
  Symbol& add_global(std::string_view name, Symbol symbol);

 private:
  std::vector<std::unordered_map<std::string_view, Symbol>> scopes_;
};

}  // namespace shakedown::glsl
