#include "harness/lifetimes/names.h"

#include <cxxabi.h>

#include <cctype>
#include <cstdlib>
#include <memory>

namespace shakedown::lifetimes {
namespace {

std::string without_common_scopes(std::string_view name) {
  std::string text(name);
  for (const std::string_view scope : {"(anonymous namespace)::", "shakedown::"}) {
    for (size_t at = text.find(scope); at != std::string::npos; at = text.find(scope)) text.erase(at, scope.size());
  }
  return text;
}

bool is_in_identifier(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

}  // namespace

std::string stable_function_name(std::string_view signature) {
  std::string name;
  int depth = 0;
  for (const char letter : without_common_scopes(signature)) {
    const bool is_operator = name == "operator" || name.ends_with("::operator");
    if (depth == 0 && (letter == '(' || (is_operator && !is_in_identifier(letter)))) break;
    if (letter == '<' || letter == '>') {
      depth += letter == '<' ? 1 : -1;
    } else if (depth == 0 && (letter == ' ' || letter == '&' || letter == '*')) {
      name.clear();  // That was the return type.
    } else if (depth == 0) {
      name += letter;
    }
  }
  return name.empty() || name.ends_with("::") ? name + "(lambda)" : name;
}

std::string stable_type_name(const alloc::Layout* layout) {
  if (layout == nullptr) return "(untyped)";
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(layout->type->name(), nullptr, nullptr, nullptr), std::free);
  std::string name;
  int depth = 0;
  bool in_lambda_number = false;  // As in "$_3".
  for (const char letter : without_common_scopes(demangled ? demangled.get() : layout->type->name())) {
    in_lambda_number = letter == '$' || (in_lambda_number && is_in_identifier(letter));
    if (std::string_view("<({").contains(letter)) ++depth;
    if (depth == 0 && !in_lambda_number) name += letter;
    if (std::string_view(">)}").contains(letter)) --depth;
  }
  return layout->is_array ? name + "[]" : name;
}

}  // namespace shakedown::lifetimes
