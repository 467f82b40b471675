#include "oracles/ownership/edge.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/alloc/heap.h"
#include "core/support/assert.h"
#include "oracles/ownership/describe.h"

namespace shakedown::ownership {
namespace {

using alloc::Field;
using alloc::Header;
using alloc::Hold;

std::string field_name(const Edge& edge) {
  const alloc::Layout& layout = *edge.from->layout;
  const Field* field = edge.field();
  std::string name = layout.is_array ? fmt::format("[{}].", edge.offset / layout.size) : "";
  if (field == nullptr) return fmt::format("{}(byte {})", name, edge.offset % layout.size);
  name += field->name;
  return field->hold == Hold::kOwnsList ? fmt::format("{}[{}]", name, edge.list_index) : name;
}

}  // namespace

const Field* Edge::field() const {
  const std::span<const Field> fields = from->layout->fields();
  const auto found = std::ranges::find(fields, offset % from->layout->size, &Field::offset);
  return found != fields.end() ? &*found : nullptr;
}

// The owner's other fields may be broken in any way, and a list may go round in a circle.
Edge edge_that_holds(const Header& block, const Edge* other_than) {
  const Header& owner = *block.owner;
  for (size_t element = 0; element < owner.size; element += owner.layout->size) {
    for (const Field& field : owner.layout->fields()) {
      if (field.hold == Hold::kRefers) continue;
      Edge edge = {&owner, element + field.offset};
      for (const void* pointer = owner.pointer_at(edge.offset); edge.list_index < owner.children; ++edge.list_index) {
        if (pointer == block.bytes() && (other_than == nullptr || edge != *other_than)) return edge;
        const Header* part = alloc::find_block(pointer);
        if (field.hold != Hold::kOwnsList || part == nullptr || !part->is_alive() || part->owner != &owner) break;
        pointer = part->pointer_at(0);
      }
    }
  }
  fail("nothing holds a block that was reached");
}

// Each block on the way goes by its label, if it has one, and otherwise by the field that holds it.
std::string path_of(const Edge& edge) {
  std::string path = field_name(edge);
  for (const Header* block = edge.from; block != nullptr; block = block->owner) {
    std::string name = label(*block);
    const bool is_root = block->mark == 0;  // The first that the walk reached.
    if (name.empty()) name = is_root ? type_name(*block) : field_name(edge_that_holds(*block));
    path = fmt::format("{}{}{}", name, path.starts_with('[') ? "" : " > ", path);
    if (is_root) break;
  }
  return path;
}

Finding bad_edge(const char* rule, const Edge& edge, const Header& target, std::string_view why) {
  const bool holds = edge.field() != nullptr && edge.field()->hold != Hold::kRefers;
  return {"ownership", rule, subject(target),
          fmt::format("{}\n{} {}\n{} {}\n{}", describe(target), holds ? "is held by  " : "is named by ", path_of(edge),
                      target.is_alive() ? "but owned by" : "was owned by", chain_of_owners(target), why)};
}

Finding edge_to_outsider(const Edge& edge, const Header* target) {
  if (target == nullptr) {
    return {"ownership", "escape", fmt::format("{}.{}", type_name(*edge.from), edge.field()->name),
            fmt::format("{}\npoints outside the allocator from {}\nNothing ties that memory to the shader's lifetime.",
                        describe(*edge.from), path_of(edge))};
  }
  if (!target->is_alive()) {
    return bad_edge("dangling", edge, *target, "The next pass to follow this pointer will read freed memory.");
  }
  return bad_edge("escape", edge, *target,
                  "It is not this shader's and is not frozen, so it may be freed or changed at any time.");
}

}  // namespace shakedown::ownership
