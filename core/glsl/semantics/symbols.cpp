#include "core/glsl/semantics/symbols.h"

#include <ranges>
#include <utility>

#include "core/support/assert.h"

namespace shakedown::glsl {
namespace {

template <class Names>
Symbol& insert_new(Names& names, std::string_view name, Symbol symbol) {
  const auto [position, is_new] = names.emplace(name, std::move(symbol));
  SHAKEDOWN_ASSERT(is_new);
  return position->second;
}

}  // namespace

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
