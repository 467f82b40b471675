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

void add_type(OverloadKey& key, const Type& type) {
  const auto identity = std::bit_cast<uintptr_t>(&type);
  const bool converts = type.is_numeric() || type.is_matrix();
  key.shapes = hash_combine(key.shapes, converts ? hash_combine(type.length, type.scalar_count) : identity);
  key.types = hash_combine(key.types, identity);
}

}  // namespace

OverloadKey key_of(std::span<const Type* const> types) {
  OverloadKey key;
  for (const Type* type : types) add_type(key, *type);
  return key;
}

OverloadKey key_of(const FunctionSymbol& function) {
  OverloadKey key;
  for (const ParameterSymbol& parameter : function.parameters) add_type(key, *parameter.type);
  return key;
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
