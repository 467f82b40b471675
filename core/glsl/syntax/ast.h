// The syntax tree. The parser knows the keywords of each language but no declared name, and checks only the grammar:
// whether a version allows a construct, or a qualifier a place, is for the semantic analysis to say.

#pragma once

#include <cstdint>
#include <string_view>

#include "core/glsl/language.h"
#include "core/types/value_type.h"

namespace shakedown::glsl::ast {

// Letters in a source file, or in some other block of the unit.
struct Name {
  const char* letters = nullptr;
  size_t size = 0;

  std::string_view view() const { return {letters, size}; }
  bool empty() const { return size == 0; }
};

struct Node : alloc::Link {
  Location location;  // Where an error about it points: at its operator, its name, or else its first token.

  // Its bytes in the file of `location`.
  uint32_t begin = 0;
  uint32_t end = 0;

  void list_fields(alloc::Fields& fields) const;
};

struct TypeSpecifier;

enum class Operator : uint8_t {
  kNone,  // Of a plain assignment.
  kAdd,   // These two are also the prefix signs.
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kShiftLeft,
  kShiftRight,
  kBitAnd,
  kBitOr,
  kBitXor,
  kLess,
  kGreater,
  kLessEqual,
  kGreaterEqual,
  kEqual,
  kNotEqual,
  kLogicalAnd,
  kLogicalOr,
  kLogicalXor,
  kComma,
  kLogicalNot,
  kBitNot,
  kIncrement,
  kDecrement,
};

std::string_view spelling(Operator op);

// The lexer has checked that the language has its suffix, and that it is in range.
struct Literal {
  uint64_t bits = 0;
  ValueType type;
  bool is_signed = false;
};

struct Expression : Node {
  enum class Kind : uint8_t {
    kName,
    kLiteral,
    kPrefix,       // op a
    kPostfix,      // a op
    kBinary,       // a op b
    kAssignment,   // a op= b
    kConditional,  // a ? b : c
    kIndex,        // a[b]
    kField,        // a.name
    kMethod,       // a.name(b, ...)
    kCall,         // callee(a, ...): a function or a constructor
    kList,         // {a, ...}, in an initialiser
    kUnsized,      // The nothing between the brackets of `float a[]`.
  };

  Kind kind = Kind::kName;
  Operator op = Operator::kNone;
  Name name;
  Literal literal;
  TypeSpecifier* callee = nullptr;
  alloc::List<Expression> operands;

  const Expression& operand(size_t index) const;
  void list_fields(alloc::Fields& fields) const;
};

// One keyword, or one item of a `layout(...)`. A word is a keyword only in the languages that have it.
struct Qualifier : Node {
  enum class Kind : uint8_t {
    kConst,
    kIn,
    kOut,
    kInOut,
    kAttribute,
    kVarying,
    kUniform,
    kBuffer,
    kShared,
    kCentroid,
    kSample,
    kPatch,
    kFlat,
    kSmooth,
    kNoPerspective,
    kInvariant,
    kPrecise,
    kLowp,
    kMediump,
    kHighp,
    kCoherent,
    kVolatile,
    kRestrict,
    kReadOnly,
    kWriteOnly,
    kNonUniform,
    kSubroutine,  // With a list of types, that is `types`.
    kLayout,
  };

  Kind kind = Kind::kConst;
  bool opens_layout = false;  // It is the first item of its `layout(...)`.
  Name name;                  // As it is spelt.
  Expression* value = nullptr;
  alloc::List<TypeSpecifier> types;

  void list_fields(alloc::Fields& fields) const;
};

struct Declaration;

// `vec3`, `Light[4]` or `struct Light { ... }`.
struct TypeSpecifier : Node {
  Name name;  // Empty for a struct that has none.
  bool defines_struct = false;
  alloc::List<Declaration> members;
  alloc::List<Expression> dimensions;  // Outermost first.

  void list_fields(alloc::Fields& fields) const;
};

// `name[2][3] = initializer`
struct Declarator : Node {
  Name name;
  alloc::List<Expression> dimensions;
  Expression* initializer = nullptr;

  void list_fields(alloc::Fields& fields) const;
};

struct Statement;

struct Declaration : Node {
  enum class Kind : uint8_t {
    kVariables,   // qualifiers type declarators;   also a member, and a parameter, which has one declarator or none
    kBlock,       // qualifiers name { members } declarator;   with one declarator or none
    kFunction,    // qualifiers type name(members) body   `(void)` is one member; a prototype has no body
    kPrecision,   // precision qualifier type;
    kQualifiers,  // qualifiers declarators;   as in `invariant a, b;` and `layout(std140) uniform;`
  };

  Kind kind = Kind::kVariables;
  alloc::List<Qualifier> qualifiers;  // In the order of the text.
  TypeSpecifier* type = nullptr;
  Name name;
  alloc::List<Declaration> members;
  alloc::List<Declarator> declarators;
  Statement* body = nullptr;

  void list_fields(alloc::Fields& fields) const;
};

struct Statement : Node {
  enum class Kind : uint8_t {
    kEmpty,
    kExpression,   // expression;
    kDeclaration,  // declaration
    kCompound,     // { statements }
    kIf,           // if (expression) body else otherwise
    kSwitch,       // switch (expression) { statements }   labels are statements, and may be found anywhere
    kCase,         // case expression:
    kDefault,
    kWhile,    // while (expression or declaration) body
    kDoWhile,  // do body while (expression);
    kFor,      // for (start expression or declaration; step) body   only `start` and `body` are always there
    kBreak,
    kContinue,
    kReturn,  // return expression;
    kDiscard,
    kDemote,
  };

  Kind kind = Kind::kEmpty;
  Expression* expression = nullptr;
  Declaration* declaration = nullptr;
  Statement* start = nullptr;
  Expression* step = nullptr;
  Statement* body = nullptr;
  Statement* otherwise = nullptr;
  alloc::List<Statement> statements;

  void list_fields(alloc::Fields& fields) const;
};

// One shader object, with all that it includes.
struct Unit : alloc::Object {
  Language language;
  Location invariant_all;          // Of `#pragma STDGL invariant(all)`. It has no file if there is none.
  alloc::Text missing_extension;   // The first that it enables and we lack. That may be the cause of any error.
  alloc::List<SourceFile> files;   // Its own is the first.
  alloc::List<SourceFile> pasted;  // Texts that the preprocessor made, and names point into.
  alloc::List<Declaration> declarations;

  void list_fields(alloc::Fields& fields) const;
};

using UnitPtr = alloc::Root<Unit>;

}  // namespace shakedown::glsl::ast
