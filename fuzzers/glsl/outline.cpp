#include "fuzzers/glsl/outline.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>
#include <span>

namespace shakedown::fuzz::glsl {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }
bool is_name_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

// The length of the blank, comment or directive at the start of `text`.
size_t skipped_length(std::string_view text) {
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (!text.starts_with("//") && !text.starts_with('#'))
    return std::isspace(static_cast<unsigned char>(text[0])) != 0 ? 1 : 0;
  size_t end = text.find('\n');
  while (end != std::string_view::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
  return std::min(end, text.size());
}

Token first_token(std::string_view text) {
  const bool is_number = is_digit(text[0]) || (text.size() > 1 && text[0] == '.' && is_digit(text[1]));
  size_t length = 1;
  if (is_number || is_name_letter(text[0])) {
    const auto continues_number = [&] {
      const bool is_exponent = (text[length - 1] == 'e' || text[length - 1] == 'E') && !text.starts_with("0x");
      return text[length] == '.' || (is_exponent && (text[length] == '+' || text[length] == '-'));
    };
    while (length < text.size() && (is_name_letter(text[length]) || (is_number && continues_number()))) ++length;
    return {is_number ? Token::Kind::kNumber : Token::Kind::kName, text.substr(0, length)};
  }
  if (is_one_of(text.substr(0, 2), {"<<", ">>", "++", "--", "&&", "||", "^^"})) length = 2;
  if (text.substr(length).starts_with('=') && std::string_view("+-*/%<>=!&|^").contains(text[0])) ++length;
  return {Token::Kind::kSymbol, text.substr(0, length)};
}

}  // namespace

Outline::Outline(std::string_view text) {
  while (!text.empty()) {
    const size_t skipped = skipped_length(text);
    text.remove_prefix(skipped != 0 ? skipped : tokens.emplace_back(first_token(text)).text.size());
  }
  pair_brackets();
  find_steering_names();
  read_globals();
  protect_guards();
}

std::vector<Place> Outline::scope_at(size_t index) const {
  std::vector<Place> scope;
  for (const Variable& variable : variables_) {
    if (index < variable.begin || index >= variable.end) continue;
    std::erase_if(scope, [&](const Place& hidden) { return hidden.text == variable.place.text; });
    scope.push_back(variable.place);
  }
  return scope;
}

void Outline::pair_brackets() {
  std::vector<size_t> open;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (is_one_of(at(index), {"(", "[", "{"})) {
      tokens[index].partner = tokens.size() - 1;
      open.push_back(index);
    } else if (is_one_of(at(index), {")", "]", "}"}) && !open.empty()) {
      tokens[open.back()].partner = index;
      open.pop_back();
    }
  }
}

// `if (...) break;` or `if (...) {} else break;`
bool Outline::is_loop_exit(size_t index) const {
  if (at(index) != "if" || at(index + 1) != "(") return false;
  const size_t body = after(index + 1);
  return at(body) == "break" || (at(body + 2) == "else" && at(body + 3) == "break");
}

void Outline::find_steering_names() {
  for (size_t index = 0; index + 1 < tokens.size(); ++index) {
    if (!is_one_of(at(index), {"for", "while"}) && !is_loop_exit(index)) continue;
    for (const size_t end = after(++index); index + 1 < end; ++index) {
      if (tokens[index].kind == Token::Kind::kName && !find_numeric(at(index))) steering_.insert(at(index));
    }
  }
}

void Outline::read_globals() {
  for (size_t begin = 0, index = 0; index < tokens.size(); index = after(index)) {
    const size_t next = after(index);
    const auto has_word = [&](std::string_view word) {
      return std::ranges::count(std::span(tokens).subspan(begin, index - begin), word, &Token::text) != 0;
    };
    if (at(index) == "(" && at(next) == "{") {
      read_function(index, next);
      begin = after(index = next);
    } else if (at(index) == "{" && at(next) == ";" && (has_word("uniform") || has_word("readonly"))) {
      for (size_t member = index + 1, end = 0; member + 1 < next; member = end) {
        end = end_of_statement(member, next - 1);
        read_declaration(member, end, next, tokens.size(), /*is_writable=*/false);
      }
    } else if (at(index) == ";") {
      // A global with no initialiser may not have been written yet. For specialisation constants, see the generator.
      const bool is_input = has_word("in") || has_word("uniform");
      if (is_input || (has_word("=") && !has_word("layout"))) {
        read_declaration(begin, next, next, tokens.size(), !is_input && !has_word("const"));
      }
      begin = next;
    }
  }
}

void Outline::read_function(size_t parameters, size_t body) {
  const size_t end = after(body);
  for (size_t begin = parameters + 1, index = begin; index < body; index = after(index)) {
    if (!is_one_of(at(index), {",", ")"})) continue;
    if (at(begin) == "out") {
      steering_.insert(at(index - 1));
    } else {
      read_declaration(begin, index + 1, body, end, at(begin) != "const");
    }
    begin = index + 1;
  }
  for (size_t index = body; index < end; ++index) tokens[index].is_free = true;
  for (size_t index = body, last_switch = 0; index < end; ++index) {
    if (at(index) == "switch" && index + 1 < end) last_switch = after(index + 1);
    // After an equals sign or a comma, a brace opens a list of initialisers.
    if (at(index) == "{" && is_one_of(at(index - 1), {"=", ","})) index = tokens[index].partner;
    if (at(index) == "{") read_block(index, index == last_switch);
  }
}

void Outline::read_block(size_t brace, bool is_switch) {
  const size_t limit = tokens[brace].partner;
  for (size_t begin = brace + 1, end = 0; begin < limit && !is_switch; begin = end) {
    end = end_of_statement(begin, limit);
    const bool is_keyword =
        is_one_of(at(begin), {"if", "for", "while", "do", "switch", "break", "continue", "discard"});
    size_t second = begin + 1;
    while (at(second) == "[") second = after(second);
    const bool is_declaration =
        !is_keyword && at(begin) != "{" && second < end && tokens[second].kind == Token::Kind::kName;
    const bool is_steering = (steers(at(begin)) || steers(at(second))) && !is_keyword;
    if (is_steering || is_loop_exit(begin) || at(begin) == "const") protect(begin, end);
    const auto words = std::span(tokens).subspan(begin, end - begin);
    if (is_declaration && at(begin) != "return" && std::ranges::count(words, "=", &Token::text) == 0) {
      steering_.insert(at(second));  // It has no value yet, so the statements that give it one must stay.
    } else if (is_declaration && at(begin) != "return" && at(end - 1) == ";" && at(end - 3) != at(begin)) {
      read_declaration(begin, end, end, limit, at(begin) != "const");
    }
    const bool ends_flow = is_one_of(at(begin), {"return", "break"}) || is_loop_exit(begin);
    statements.push_back({begin, end, !is_declaration && !is_steering && !ends_flow});
  }
}

// Only the first name of a declaration is read, and only if it is a scalar, a vector or a matrix.
void Outline::read_declaration(size_t begin, size_t end, size_t scope_begin, size_t scope_end, bool is_writable) {
  for (size_t index = begin; index + 1 < end && at(index) != "="; index = after(index)) {
    const std::optional<Numeric> numeric = find_numeric(at(index));
    const std::optional<Type> type = numeric ? Type::of(*numeric) : find_matrix(at(index));
    const std::string_view name = at(index + 1);
    if (!type || tokens[index + 1].kind != Token::Kind::kName || !is_one_of(at(index + 2), {"=", ";", ",", ")"}))
      continue;
    const auto access = is_writable && !steers(name) ? Place::Access::kVariable : Place::Access::kReadOnly;
    variables_.push_back({{std::string(name), *type, access}, scope_begin, scope_end});
    return;
  }
}

size_t Outline::end_of_statement(size_t begin, size_t limit) const {
  for (size_t index = begin; index < limit; index = after(index)) {
    const bool is_block = at(index) == "{" && at(index - 1) != "=" && at(index - 1) != "do";
    if ((at(index) == ";" || is_block) && at(after(index)) != "else") return std::min(after(index), limit);
  }
  return limit;
}

// Of a name, a literal, a call or a bracket, with any signs before it and selectors after it.
size_t Outline::end_of_operand(size_t begin) const {
  size_t index = begin;
  while (is_one_of(at(index), {"-", "+", "~"})) ++index;
  if (index < tokens.size()) index = after(index);
  while (is_one_of(at(index), {"(", "[", "."})) index = at(index) == "." ? index + 2 : after(index);
  return index;
}

void Outline::protect(size_t begin, size_t end) {
  for (size_t index = begin; index < std::min(end, tokens.size()); ++index) tokens[index].is_free = false;
}

void Outline::protect_guards() {
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (!tokens[index].is_free) continue;
    const std::string_view text = at(index);
    if (is_one_of(text, {"/", "%", "<<", ">>", "case"})) {
      protect(index + 1, end_of_operand(index + 1));
    } else if (is_one_of(text, {"/=", "%=", "<<=", ">>="})) {
      protect(index + 1, end_of_statement(index, tokens.size()));
    } else if (text == "[") {
      protect(index, after(index));
    } else if (is_one_of(text, {"for", "while", "clamp", "bitfieldExtract", "bitfieldInsert"}) ||
               text.contains("Offset") || text.starts_with("textureGather")) {
      protect(index, end_of_operand(index));
    }
  }
}

}  // namespace shakedown::fuzz::glsl
