#include "core/types/variable.h"

#include <array>
#include <utility>

namespace shakedown {

std::string_view name_of(Storage storage) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"local", "private", "input", "output", "uniform", "buffer", "push_constant",
                                       "shared", "handle", "physical_buffer"});
  return kNames[std::to_underlying(storage)];
}

Variable::Variable(const Type& type, Storage storage, std::string_view name) : type(&type), storage(storage) {
  this->name.assign(*this, name);
}

std::string Variable::label() const { return "@" + std::string(name.view_if_alive()); }

void Variable::list_fields(alloc::Fields& fields) const {
  Link::list_fields(fields);
  fields.refers("type", type);
  fields.owns("name", name);
  fields.owns("decorations", decorations);
  fields.owns("initializer", initializer);
}

}  // namespace shakedown
