// Takes samplers and images out of structs, which neither the IRs nor Vulkan let hold them. A handle becomes a variable
// of its own, with the dimensions of every array that was around it.
//
//   struct Layer { float weight; sampler2D map; };        struct Layer { float weight; };
//   uniform Layer layers[4];                         =>   uniform Layer layers[4]; uniform sampler2D layers.map[4];
//   f(layers[i])                                          f(layers[i], layers.map[i])

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/glsl/semantics/code.h"

namespace shakedown::glsl {
namespace {

using MemberPath = std::vector<uint32_t>;

bool has_handles_in_struct(const Type& type) { return type.without_arrays().is_struct() && type.has_handles(); }

class HandleSplitter {
 public:
  explicit HandleSplitter(tree::Shader& shader) : shader_(shader) {}

  void run() {
    for (tree::Variable* global : variables_to_split(shader_.globals())) split_global(*global);
    for (tree::Function& function : shader_.functions()) {
      for (tree::Variable* parameter : variables_to_split(function.parameters())) split_parameter(function, *parameter);
    }
    if (pieces_.empty()) return;
    for (tree::Function& function : shader_.functions()) {
      tree::Builder b(function);
      for (tree::Call* call : tree::collect<tree::Call>(function.body())) split_arguments(b, *call);
      for (tree::Reference* reference : tree::collect<tree::Reference>(function.body())) {
        if (pieces_.contains(&reference->variable())) redirect(b, *reference);
      }
    }
  }

 private:
  // A handle, or with an empty path all that is left once the handles are gone.
  struct Piece {
    MemberPath path;
    std::string name;
    const Type* type;
  };

  static std::vector<tree::Variable*> variables_to_split(const alloc::List<tree::Variable>& variables) {
    std::vector<tree::Variable*> found;
    for (tree::Variable& variable : variables) {
      if (has_handles_in_struct(*variable.type)) found.push_back(&variable);
    }
    return found;
  }

  // Null if it holds nothing else.
  const Type* without_handles(const Type& type) {
    if (!type.has_handles()) return &type;
    if (type.is_handle()) return nullptr;
    if (type.is_array()) {
      const Type* element = without_handles(*type.element);
      return element != nullptr ? &shader_.types().array(*element, type.length) : nullptr;
    }
    if (const auto known = stripped_.find(&type); known != stripped_.end()) return known->second;
    std::vector<TypeTable::MemberDescription> members;
    for (const Member& member : type.members) {
      if (const Type* rest = without_handles(*member.type)) {
        members.push_back({rest, member.name.view(), member.offset, member.decorations.span()});
      }
    }
    return stripped_[&type] = members.empty() ? nullptr : &shader_.types().structure(type.name.view(), members);
  }

  std::vector<Piece> handles_of(const Type& type) {
    if (type.is_handle()) return {{{}, "", &type}};
    std::vector<Piece> handles;
    if (type.is_array()) {
      handles = handles_of(*type.element);
      for (Piece& handle : handles) handle.type = &shader_.types().array(*handle.type, type.length);
    }
    for (uint32_t number = 0; number < type.members.size(); ++number) {
      for (Piece& handle : handles_of(type.child(number))) {
        handle.path.insert(handle.path.begin(), number);
        handle.name.insert(0, std::string(".").append(type.members[number].name.view()));
        handles.push_back(handle);
      }
    }
    return handles;
  }

  std::vector<Piece> pieces_of(const Type& type) {
    std::vector<Piece> pieces = handles_of(type);
    if (const Type* rest = without_handles(type)) pieces.insert(pieces.begin(), {{}, "", rest});
    return pieces;
  }

  void split_global(tree::Variable& whole) {
    shader_.remove_global(whole);
    for (const Piece& piece : pieces_of(*whole.type)) {
      tree::Variable& part = shader_.add_global(*piece.type, piece.path.empty() ? Storage::kUniform : Storage::kHandle,
                                                std::string(whole.name.view()) + piece.name);
      part.is_statically_used = whole.is_statically_used;
      pieces_[&whole][piece.path] = &part;
    }
  }

  // The pieces go to the end of the parameters, and so to the end of the arguments.
  void split_parameter(tree::Function& function, tree::Variable& whole) {
    function.remove_parameter(whole);
    for (const Piece& piece : pieces_of(*whole.type)) {
      pieces_[&whole][piece.path] = &function.add_parameter(*piece.type, std::string(whole.name.view()) + piece.name);
    }
  }

  void split_arguments(tree::Builder& b, tree::Call& call) {
    for (tree::Expression* argument : call.operands()) {
      if (!has_handles_in_struct(argument->type())) continue;
      for (const Piece& piece : pieces_of(argument->type()))
        call.append(place_in_piece(b, b.copy(*argument), piece.path));
      argument->remove();
    }
  }

  // Follows the place until it is clear which piece it is in.
  void redirect(tree::Builder& b, tree::Reference& reference) {
    tree::Expression* place = &reference;
    while (has_handles_in_struct(place->type())) place = &place->parent()->to<tree::Expression>();
    b.rewrite(*place, [&](tree::Expression& old) -> tree::Expression& { return place_in_piece(b, old, {}); });
  }

  // `below` leads on from `place` to a handle, or is empty. The indices of `place` are taken from it.
  tree::Expression& place_in_piece(tree::Builder& b, const tree::Expression& place, const MemberPath& below) {
    std::vector<const tree::Expression*> steps;
    for (const tree::Expression* at = &place; !at->is<tree::Reference>(); at = &at->operand(0)) steps.push_back(at);
    std::ranges::reverse(steps);

    const bool is_handle = !below.empty() || place.type().without_arrays().is_handle();
    MemberPath path;
    for (const tree::Expression* step : steps) {
      if (is_handle && step->is<tree::Field>()) path.push_back(step->to<tree::Field>().member());
    }
    path.insert(path.end(), below.begin(), below.end());

    tree::Expression* result = &b.reference(*pieces_.at(tree::variable_of(place)).at(path));
    for (const tree::Expression* step : steps) {
      if (const tree::Index* index = step->as<tree::Index>()) {
        result = &b.index(*result, index->index());
      } else if (!is_handle) {
        result = &b.field(*result, number_without_handles(step->to<tree::Field>()));
      }
    }
    return *result;
  }

  uint32_t number_without_handles(const tree::Field& field) {
    return std::ranges::count_if(field.base().type().members.span().first(field.member()),
                                 [&](const Member& member) { return without_handles(*member.type) != nullptr; });
  }

  tree::Shader& shader_;
  std::unordered_map<const Type*, const Type*> stripped_;
  std::unordered_map<const tree::Variable*, std::map<MemberPath, tree::Variable*>> pieces_;
};

}  // namespace

void split_handles_from_structs(tree::Shader& shader) { HandleSplitter(shader).run(); }

}  // namespace shakedown::glsl
