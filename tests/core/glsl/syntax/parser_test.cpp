// The grammar, the shape of the syntax tree, and the bounds on its depth.

#include "tests/core/glsl/syntax/parsing.h"

namespace shakedown::glsl::syntax {
namespace {

using DeclarationKind = ast::Declaration::Kind;
using StatementKind = ast::Statement::Kind;

// Every operation in parentheses, with its operator first.
std::string shape_of(const ast::Expression& expression) {
  using enum ast::Expression::Kind;
  std::string head(spelling(expression.op));
  switch (expression.kind) {
    case kName: return std::string(expression.name.view());
    case kLiteral: return std::to_string(expression.literal.bits);
    case kUnsized: return "";
    case kPostfix: head = "post" + head; break;
    case kAssignment: head += "="; break;
    case kConditional: head = "?"; break;
    case kIndex: head = "[]"; break;
    case kField: head.append(".").append(expression.name.view()); break;
    case kMethod: head.append(".").append(expression.name.view()).append("()"); break;
    case kList: head = "{}"; break;
    case kCall:
      head = expression.callee->name.view();
      for (const ast::Expression& size : expression.callee->dimensions) head += "[" + shape_of(size) + "]";
      break;
    default: break;
  }
  for (const ast::Expression& operand : expression.operands) head += " " + shape_of(operand);
  return "(" + head + ")";
}

std::string in_main(const std::string& statements) { return "#version 460\nvoid main() { " + statements + " }"; }

const ast::Statement& first_statement(const ast::UnitPtr& unit) {
  return *unit->declarations.last()->body->statements.first();
}

std::string shape(const std::string& expression) {
  return shape_of(*first_statement(parsed(in_main("return " + expression + ";"))).expression);
}

StatementKind kind_of_statement(const std::string& text) { return first_statement(parsed(in_main(text))).kind; }

TEST(Expressions, BindByPrecedence) {
  EXPECT_EQ(shape("a || b ^^ c && d | e ^ f & g == h < i << j + k * -l++"),
            "(|| a (^^ b (&& c (| d (^ e (& f (== g (< h (<< i (+ j (* k (- (post++ l)))))))))))))");
  EXPECT_EQ(shape("(a + b) * c"), "(* (+ a b) c)");
}

TEST(Expressions, GroupToTheLeftButForAssignmentsAndChoices) {
  EXPECT_EQ(shape("a - b - c, d, e"), "(, (, (- (- a b) c) d) e)");
  EXPECT_EQ(shape("a = b <<= c"), "(= a (<<= b c))");
  EXPECT_EQ(shape("a ? b, c : d ? e : f = g"), "(? a (, b c) (? d e (= f g)))");
}

TEST(Expressions, TellConstructorsOfArraysFromIndices) {
  EXPECT_EQ(shape("S[a[0]][](x, y)[1].m.length()"), "(.length() (.m ([] (S[([] a 0)][] x y) 1)))");
  EXPECT_EQ(shape("a[b[0]][1]"), "([] ([] a ([] b 0)) 1)");
  EXPECT_EQ(shape("f(void) + float[2](1, 2)"), "(+ (f) (float[2] 1 2))");
}

TEST(Expressions, KnowTheirBytesAndTheirOperator) {
  const std::string text = "#define TWICE(x) x + x\nint v = (a + b) * TWICE( c );";
  const ast::UnitPtr unit = parsed(text);
  const ast::Expression& sum = *unit->declarations.first()->declarators.first()->initializer;
  EXPECT_EQ(text.substr(sum.begin, sum.end - sum.begin), "(a + b) * TWICE( c )");
  EXPECT_EQ(text[sum.operand(0).location.offset], '*');
}

TEST(Statements, AreDeclarationsIfAWordFollowsTheType) {
  for (const char* text : {"S s;", "S[a[1]][2] s;", "float;", "const int a = 1;", "struct { int a; } s;",
                           "vec2 f(int);", "precision highp float;", "precise a;"}) {
    EXPECT_EQ(kind_of_statement(text), StatementKind::kDeclaration) << text;
  }
  for (const char* text : {"a;", "a[1] = b;", "a * b;", "vec2(1).x;", "float[1](1.0);"}) {
    EXPECT_EQ(kind_of_statement(text), StatementKind::kExpression) << text;
  }
}

TEST(Statements, AnElseGoesWithTheNearestIf) {
  const ast::UnitPtr unit = parsed(in_main("if (a) if (b) break; else continue;"));
  EXPECT_EQ(first_statement(unit).otherwise, nullptr);
  EXPECT_EQ(first_statement(unit).body->otherwise->kind, StatementKind::kContinue);
}

TEST(Statements, LoopsHaveTheirParts) {
  const ast::UnitPtr full = parsed(in_main("for (int i = 0; bool b = i < 2; ++i) do discard; while (c);"));
  const ast::Statement& loop = first_statement(full);
  EXPECT_EQ(loop.start->kind, StatementKind::kDeclaration);
  EXPECT_EQ(loop.declaration->declarators.first()->name.view(), "b");
  EXPECT_EQ(shape_of(*loop.step), "(++ i)");
  EXPECT_EQ(shape_of(*loop.body->expression), "c");

  const ast::UnitPtr bare = parsed(in_main("for (;;);"));
  EXPECT_EQ(first_statement(bare).start->kind, StatementKind::kEmpty);
  EXPECT_EQ(first_statement(bare).expression, nullptr);
}

TEST(Statements, LabelsStandBesideWhatTheyLabel) {
  EXPECT_EQ(first_statement(parsed(in_main("switch (a) { case b ? 1 : 2: default: return; }"))).statements.size(), 3);
}

TEST(Statements, AttributesAreReadAndDropped) {
  const std::string body = "void main() { [[unroll, dependency_length(2 + 2)]] while (a) {} }";
  const std::string prologue = "#version 450\n#extension GL_EXT_control_flow_attributes : enable\n";
  EXPECT_EQ(first_statement(parsed(prologue + body)).kind, StatementKind::kWhile);
  EXPECT_THAT(verdict("#version 450\n" + body), IsInvalid("needs GL_EXT_control_flow_attributes"));
  EXPECT_THAT(verdict(prologue + "void main() { [[unroll]] a; }"), IsInvalid("expected a loop"));
}

TEST(Declarations, HaveTheKindOfTheirForm) {
  for (const auto& [text, kind] : std::initializer_list<std::pair<std::string, DeclarationKind>>{
           {"uniform S a[2], b = {1, {2,},};", DeclarationKind::kVariables},
           {"struct S { highp int a, b[2]; };", DeclarationKind::kVariables},
           {"uniform B { int a; };", DeclarationKind::kBlock},
           {"in B { flat int a; } b[][2];", DeclarationKind::kBlock},
           {"float[2] f(const in int a[2], out S);", DeclarationKind::kFunction},
           {"subroutine(A, B) void f(void) {};", DeclarationKind::kFunction},
           {"precision lowp int;", DeclarationKind::kPrecision},
           {"invariant a, b;", DeclarationKind::kQualifiers},
           {"layout(std140) uniform;", DeclarationKind::kQualifiers},
       }) {
    EXPECT_EQ(parsed("#version 460\n" + text)->declarations.first()->kind, kind) << text;
  }
}

TEST(Declarations, KeepEachItemOfALayoutInOrder) {
  const ast::UnitPtr unit =
      parsed("#version 460\nlayout(shared, binding = 1 + 2) uniform layout(packed) B { int a; };");
  std::string seen;
  for (const ast::Qualifier& item : unit->declarations.first()->qualifiers) {
    seen.append(item.opens_layout ? "|" : " ").append(item.name.view());
    if (item.value != nullptr) seen += shape_of(*item.value);
  }
  EXPECT_EQ(seen, "|shared binding(+ 1 2) uniform|packed");
}

TEST(Grammar, RefusesMalformedDeclarations) {
  for (const std::string text : {"",
                                 "main() {}",
                                 "int a",
                                 "int a += 1;",
                                 "int a[1, 2];",
                                 "int a = {};",
                                 "int float;",
                                 "struct S {};",
                                 "struct S { int; };",
                                 "struct S { int a = 1; };",
                                 "struct S;",
                                 "B { int a; };",
                                 "uniform B { int a; } b, c;",
                                 "void f(int a = 1);",
                                 "void f(int a,);",
                                 "precision float;",
                                 "precision highp float a;",
                                 "layout() in;",
                                 "layout(1) in;",
                                 "invariant a, b[1];",
                                 "a = 1;",
                                 "void f() {"}) {
    EXPECT_THAT(verdict("#version 460\n" + text), IsInvalid("a.vert:2:")) << text;
  }
}

TEST(Grammar, RefusesMalformedStatements) {
  for (const char* text : {"a b c;", "a = (int) b;", "a = float;", "a[];", "a.1;", "f(1,);", "f()();", "a = {1};",
                           "else;", "if a;", "if (bool b = c);", "while (bool b);", "for (;);", "do a; while (b)",
                           "case 1;", "break a;", "void g() {}", "a ? b;", "1.0 2.0;"}) {
    EXPECT_THAT(verdict(in_main(text)), IsInvalid("a.vert:2:")) << text;
  }
}

TEST(Depth, UpToTheLimitsIsParsed) {
  EXPECT_EQ(verdict(in_main("a" + repeated(" + a", 999) + ";")), "parses");
  EXPECT_EQ(verdict(in_main(repeated("(", 999) + "a" + repeated(")", 999) + ";")), "parses");
  EXPECT_EQ(verdict(in_main(repeated("if (a) {", 256) + repeated("}", 256))), "parses");
}

TEST(Depth, PastTheLimitsIsUnsupported) {
  for (const char* piece : {"(", "- ", "a + ", "a = ", "a, ", "a ? a : ", "f(", "a[", "{", "if (a) ", "if (a); else ",
                            "for (;;) ", "do ", "struct { "}) {
    EXPECT_THAT(verdict(in_main(repeated(piece, 5000) + "a;")), IsUnsupported(" deep")) << piece;
  }
  for (const char* piece : {".x", "[0]", "++"}) {
    EXPECT_THAT(verdict(in_main("a" + repeated(piece, 5000) + ";")), IsUnsupported(" deep")) << piece;
  }
  EXPECT_THAT(verdict("int a = " + repeated("{", 5000)), IsUnsupported(" deep"));
  EXPECT_THAT(verdict("int a" + repeated("[1]", 65) + ";"), IsUnsupported("64 dimensions"));
}

TEST(Depth, ChainsInsideChainsAddUp) {
  const std::string chain = repeated(" + a", 600);
  EXPECT_THAT(verdict(in_main("(a" + chain + ")" + chain + ";")), IsUnsupported("1000 deep"));
}

}  // namespace
}  // namespace shakedown::glsl::syntax
