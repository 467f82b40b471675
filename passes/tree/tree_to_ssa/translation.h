// The state of tree_to_ssa: what all of a shader's functions share, and what belongs to the one being translated.

#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "passes/tree/tree_to_ssa/globals.h"
#include "passes/tree/tree_to_ssa/memory.h"

namespace shakedown::tree::to_ssa {

// What a function of the tree is translated once for.
struct Instance {
  const Function* function;
  bool is_precise = false;  // A built-in function is as precise as its call.

  // Of the handles that it is given. In the SSA IR an image's type has its format, and a counter is in a buffer.
  std::vector<std::pair<const Type*, Storage>> handles = {};

  auto operator<=>(const Instance&) const = default;
};

class Translation {
 public:
  Translation(const Shader& source, ssa::Shader& shader);

  // Translates the entry point and all that it calls.
  void run();

  // Its body is translated later.
  ssa::Function& callee(const Instance& instance);

  Budget budget;
  Types types;
  Globals globals;

 private:
  using Instances = std::map<Instance, ssa::Function*>;

  ssa::Shader& shader_;
  Instances instances_;
  std::vector<Instances::const_iterator> pending_;
};

// An expression becomes a value if it is a scalar or a vector, columns if it is a matrix, and otherwise a place.
class FunctionTranslation {
 public:
  FunctionTranslation(Translation& whole, const Instance& instance, ssa::Function& function)
      : whole_(whole), instance_(instance), b_(function), memory_(b_, whole.budget) {}

  void run();

 private:
  // statements.cpp. Those that give a bool say whether the end of what they translated is not a jump.
  void declare_parameters();
  bool translate(const Block& block);
  void translate(const Assign& assign);
  void translate(const Evaluate& evaluate);
  void translate(const If& branch);
  void translate(const Loop& loop);
  void translate(const Jump& jump);

  // places.cpp
  Place place(const Expression& expression);  // A value that is in no place is put in one.
  Place place(const Variable& variable);
  Place place(const BufferAccess& access);
  Number index(const Expression& expression);
  ssa::Path view_of(const Expression& buffer, ValueType scalar, Globals::Length length);
  ssa::Value& array_length(const ArrayLength& length);
  ssa::Value& buffer_size(const BufferSize& size);
  Place temporary(const Type& type, std::string_view name);
  void initialize(const Place& destination, const Expression& expression);  // Which does not read it.

  // expressions.cpp
  ssa::Value& value(const Expression& expression);
  ssa::Matrix matrix(const Expression& expression);
  ssa::Matrix columns(const Expression& expression);  // A scalar or a vector is one.
  ssa::Value& element(const Index& element);
  ssa::Matrix operation(const Operation& operation);
  ssa::Matrix product(const Product& product);
  ssa::Value& equality(const Equality& equality);
  ssa::Value& intrinsic(const Intrinsic& intrinsic);
  ssa::Value& atomic(const Atomic& atomic);
  ssa::Value& image_access(const ImageAccess& access);
  std::optional<Place> call(const Call& call);  // Gives the place of the result.

  // constructors.cpp
  ssa::Matrix construct(const Construct& construct);

  Translation& whole_;
  const Instance& instance_;
  ssa::Builder b_;
  Memory memory_;
  std::map<const Variable*, SsaVariable*> variables_;  // Parameters, and the locals used so far.
  std::optional<Place> result_;
  unsigned depth_ = 0;
};

ssa::Swizzle lanes_of(const Swizzle& swizzle);

}  // namespace shakedown::tree::to_ssa
