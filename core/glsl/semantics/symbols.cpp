#include "core/glsl/semantics/symbols.h"

#include <bit>
#include <ranges>
#include <utility>

#include "core/support/assert.h"
#include "core/support/hash.h"

namespace shakedown::glsl {
namespace {

template <class Names>
Symbol& insert_new(Names& names, std::string_view name, Symbol symbol) {
  const auto [position, is_new] = names.emplace(name, std::move(symbol));
  SHAKEDOWN_ASSERT(is_new);
  return position->second;
}

uint64_t add_shape(uint64_t hash, const Type& type) {
  if (!type.is_numeric() && !type.is_matrix()) return hash_combine(hash, std::bit_cast<uintptr_t>(&type));
  return hash_combine(hash_combine(hash, type.length), type.scalar_count);
}

}  // namespace

uint64_t shape_of(std::span<const Type* const> types) {
  uint64_t hash = 0;
  for (const Type* type : types) hash = add_shape(hash, *type);
  return hash;
}

uint64_t shape_of(const FunctionSymbol& function) {
  uint64_t hash = 0;
  for (const ParameterSymbol& parameter : function.parameters) hash = add_shape(hash, *parameter.type);
  return hash;
}

SymbolTable::SymbolTable() { enter_scope(); }

void SymbolTable::enter_scope() { scopes_.emplace_back(); }

void SymbolTable::leave_scope() {
  SHAKEDOWN_ASSERT(!is_global_scope());
  scopes_.pop_back();
}

Symbol* SymbolTable::find(std::string_view name) {
  for (auto& scope : std::views::reverse(scopes_)) {
    if (const auto found = scope.find(name); found != scope.end()) return &found->second;
  }
  return nullptr;
}

Symbol* SymbolTable::find_in_this_scope(std::string_view name) {
  const auto found = scopes_.back().find(name);
  return found != scopes_.back().end() ? &found->second : nullptr;
}

Symbol& SymbolTable::add(std::string_view name, Symbol symbol) {
  return insert_new(scopes_.back(), name, std::move(symbol));
}

Symbol& SymbolTable::add_global(std::string_view name, Symbol symbol) {
  return insert_new(scopes_.front(), name, std::move(symbol));
}

}  // namespace shakedown::glsl
