// Declares the SSA shader's global variables. Inputs and outputs are all there; the rest come when they are first used.

#pragma once

#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "core/ssa/shader.h"
#include "core/tree/shader.h"
#include "passes/tree/tree_to_ssa/budget.h"
#include "passes/tree/tree_to_ssa/types.h"

namespace shakedown::tree::to_ssa {

using SsaVariable = shakedown::Variable;

class Globals {
 public:
  Globals(const Shader& source, ssa::Shader& shader, Types& types, Budget& budget);

  // A uniform with no block, or an atomic counter, is a member of the block that is made for its binding.
  ssa::Path path_to(const Variable& global);

  // A private constant that holds these scalars.
  SsaVariable& table(const Type& type, std::span<const uint64_t> bits, std::string_view name = "table");

  enum class Length : bool { kDeclared, kBound };

  // The memory of `buffer` as an array of one scalar type, under the same set and binding:
  //
  //   storage    block { T scalars[N]; }
  //   uniform    block { struct { T4 part0, ...; } rows[N]; }    std140 allows no stride below 16 bytes
  //   shared     T[N]
  //
  // The views of a shared variable do not overlap, which is sound because each of its offsets has only one type.
  SsaVariable& view(const Variable& buffer, ValueType scalar, Length length);

  // Where a view's scalars start to be those of `buffer`, in bytes.
  static uint32_t start_in_view(const Variable& buffer);

 private:
  using Binding = std::tuple<Storage, uint32_t, uint32_t>;

  // The variables that share a binding, in the order of their offsets.
  struct Group {
    std::vector<const Variable*> members;
    SsaVariable* block = nullptr;
  };

  static Binding binding_of(const Variable& global);

  SsaVariable& add(const Type& type, Storage storage, std::string_view name, std::span<const Decoration> decorations);
  SsaVariable& declare(const Variable& global);
  SsaVariable& declare_varying(const Variable& global);
  SsaVariable& declare_block(const Group& group);
  const Type& view_array(const Variable& buffer, const Type& scalar, Length length);

  ssa::Shader& shader_;
  Types& types_;
  Budget& budget_;
  std::map<const Variable*, SsaVariable*> variables_;
  std::map<Binding, Group> groups_;
  std::map<std::tuple<const Variable*, const Type*, Length>, SsaVariable*> views_;
  std::map<std::pair<const Type*, std::vector<uint64_t>>, SsaVariable*> tables_;
};

// Whether its size is not declared.
bool ends_in_runtime_array(const Type& block);

}  // namespace shakedown::tree::to_ssa
