// Reads the files of a unit, obeys their directives, and passes on the text that is not skipped.

#include "core/glsl/syntax/preprocessor.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/glsl/syntax/arithmetic.h"
#include "core/glsl/syntax/conditionals.h"
#include "core/glsl/syntax/expander.h"
#include "core/glsl/syntax/keywords.h"
#include "core/glsl/syntax/lexer.h"
#include "core/support/limits.h"

namespace shakedown::glsl::syntax {
namespace {

struct OpenFile {
  Lexer lexer;
  Conditionals conditionals = {};
  bool is_at_line_start = true;

  // What __FILE__ gives, and what __LINE__ gives at one offset.
  uint64_t number = 0;
  uint64_t line = 1;
  uint32_t line_offset = 0;
};

std::string_view text_between(const Token& first, const Token& end) { return {first.letters, end.letters}; }

struct RecentWord {
  std::string_view text;
  uint32_t directive_count = 0;
  Token::Kind kind = Token::Kind::kIdentifier;
  uint8_t detail = 0;
};

class Preprocessor final : Surroundings {
 public:
  Preprocessor(ast::Unit& unit, const ParseOptions& options, MissingExtensions missing)
      : unit_(unit), options_(options), missing_(missing), dialect_(options.stage, options.flavour) {}

  Preprocessed run(const Source& source) {
    OpenFile file{Lexer(unit_, add_file(source, {}))};
    file_ = &file;
    out_.reserve(std::min<size_t>(source.text.size() / 2, 4096));
    read_version();
    for (const std::string& definition : options_.macros) define_from_option(definition);
    const Token end = read_file();
    out_.push_back(end);
    note_language();
    return {std::move(out_), std::move(directives_), expander_.spent(), has_wide_arithmetic_,
            macros_.was_asked_about_implementation()};
  }

 private:
  struct Directive {
    std::string_view name;
    void (Preprocessor::*obey)(const Token& name, Line line);
  };

  const SourceFile& add_file(const Source& source, Location where) {
    constexpr size_t kSmallestFile = 1024;  // So that the number of inclusions has a bound too.
    bytes_read_ += std::max(source.text.size(), kSmallestFile);
    if (bytes_read_ > limits::kFileBytes) {
      not_supported(where,
                    fmt::format("a shader of more than {} bytes, with all that it includes", limits::kFileBytes));
    }
    auto& file = alloc::make<SourceFile>(unit_);
    file.path.assign(file, source.path);
    file.text.assign(file, source.text);
    file.first_line = source.first_line;
    unit_.files.push_back(file);
    return file;
  }

  std::vector<Token> rest_of_line(Lexer& lexer) {
    std::vector<Token> tokens;
    do {
      expander_.spend(1, tokens.emplace_back(lexer.next()).location());
    } while (!tokens.back().ends_line());
    return tokens;
  }

  void read_version() {
    Lexer ahead = file_->lexer;
    Token first = ahead.next();
    while (first.is(Token::Kind::kNewline)) first = ahead.next();
    const Token name = first.is(Token::Kind::kHash) ? ahead.next() : Token();
    if (name.text() != "version") return dialect_.assume_version(first.location());
    const std::vector<Token> tokens = rest_of_line(ahead);
    dialect_.read_version(Line(tokens));
    directives_.push_back({0, text_between(name, tokens.back())});
    file_->lexer = std::move(ahead);
  }

  void define_from_option(std::string definition) {
    if (!definition.contains('=')) definition += "=1";
    definition[definition.find('=')] = ' ';
    Lexer lexer(unit_, keep_text(unit_, definition, "<command line>"));
    macros_.define(Line(rest_of_line(lexer)));
  }

  // Gives the token at the end.
  Token read_file() {
    Token token = next_in_text();
    for (; !token.is(Token::Kind::kEnd); token = next_in_text()) {
      const size_t first = out_.size();
      expander_.spend(1, token.location());
      if (token.is(Token::Kind::kIdentifier) && !classify_unless_macro(token)) {
        expander_.expand({&token, 1}, Expander::Place::kText, out_);
        for (Token& made : std::span(out_).subspan(first)) {
          if (made.is(Token::Kind::kIdentifier)) classify_word(made, dialect_.language());
        }
      } else {
        Expander::emit(token, out_);
      }
    }
    file_->conditionals.expect_all_closed();
    return token;
  }

  // A word means what it last did, unless a directive has come between. That spares three lookups for most words.
  bool classify_unless_macro(Token& word) {
    const std::string_view text = word.text();
    RecentWord& recent = recent_words_[(text.front() * 31U + text.back() * 7U + text.size()) % recent_words_.size()];
    if (recent.directive_count != directive_count_ || recent.text != text) {
      if (macros_.find(text) != nullptr) return false;
      classify_word(word, dialect_.language());
      recent = {text, directive_count_, word.kind, word.detail};
    }
    word.kind = recent.kind;
    word.detail = recent.detail;
    return true;
  }

  Token next_in_text() {
    while (true) {
      const Token token = file_->lexer.next();
      const bool starts_line = std::exchange(file_->is_at_line_start, token.is(Token::Kind::kNewline));
      if (starts_line && token.is(Token::Kind::kHash)) {
        ++directive_count_;
        read_directive();
        file_->is_at_line_start = true;
      } else if (token.is(Token::Kind::kEnd) || (!token.ends_line() && !file_->conditionals.is_skipping())) {
        return token;
      }
    }
  }

  bool is_before_arguments() override { return file_->lexer.is_before(Token::Kind::kOpenParen); }

  Token next_in_arguments() override {
    is_in_arguments_ = true;
    const Token token = next_in_text();
    is_in_arguments_ = false;
    return token;
  }

  uint64_t line_number(const Token& token) override {
    const auto [from, to] = std::minmax(file_->line_offset, token.begin);
    expander_.spend((to - from) / 64, token.location());
    const uint64_t lines = std::ranges::count(token.file->text.view().substr(from, to - from), '\n');
    file_->line = token.begin == to ? file_->line + lines : file_->line - lines;
    file_->line_offset = token.begin;
    return file_->line;
  }

  uint64_t file_number() const override { return file_->number; }

  void read_directive() {
    static constexpr auto kDirectives = std::to_array<Directive>({
        {"define", &Preprocessor::on_define},
        {"undef", &Preprocessor::on_undef},
        {"extension", &Preprocessor::on_extension},
        {"include", &Preprocessor::on_include},
        {"line", &Preprocessor::on_line},
        {"pragma", &Preprocessor::on_pragma},
    });
    const std::vector<Token> tokens = rest_of_line(file_->lexer);
    Line line(tokens);
    if (line.at_end()) return;
    const Token& name = line.take();
    if (Conditionals::is_directive(name.text())) {
      return file_->conditionals.obey(name, line, [&] { return holds(name, line); });
    }
    if (file_->conditionals.is_skipping()) return;
    const auto* directive = std::ranges::find(kDirectives, name.text(), &Directive::name);
    if (directive != kDirectives.end()) return (this->*directive->obey)(name, line);

    if (name.text() == "error") {
      const Token& last = tokens[tokens.size() - 2];
      error(name.location(), fmt::format("#{}{}", text_between(name, last), last.text()));
    }
    if (name.text() == "version") error(name.location(), "#version must come before everything else, and only once");
    error(name.location(), fmt::format("invalid preprocessing directive {}", describe(name)));
  }

  std::vector<Token> expanded(Line line, Expander::Place place) {
    std::vector<Token> tokens;
    expander_.expand(line.rest(), place, tokens);
    return tokens;
  }

  bool holds(const Token& directive, Line line) {
    if (directive.text().ends_with("def")) {
      const Token& name = line.expect(Token::Kind::kIdentifier, "the name of a macro");
      line.expect_end();
      return (macros_.find(name.text()) != nullptr) == (directive.text() == "ifdef");
    }
    const std::vector<Token> tokens = expanded(line, Expander::Place::kCondition);
    Line condition(tokens);
    const auto unknown_names = dialect_.language().is_es ? UnknownNames::kAreErrors : UnknownNames::kAreZero;
    const auto [value, is_wide] = read_expression(condition, macros_, unknown_names);
    has_wide_arithmetic_ |= is_wide;
    condition.expect_end();
    return value != 0;
  }

  // glslang has C's '#'. If the census stopped there, the rest of the shader would reach glslang unmeasured.
  void on_define(const Token& /*name*/, Line line) {
    if (missing_ == MissingExtensions::kRefuse) return macros_.define(line);
    std::vector<Token> tokens(line.rest().begin(), line.rest().end());
    std::erase_if(tokens, [](const Token& token) { return token.is(Token::Kind::kHash); });
    macros_.define(Line(tokens));
  }

  void on_undef(const Token& /*name*/, Line line) { macros_.undefine(line); }

  void note_language() {
    const auto earlier = unit_.language.extensions;
    unit_.language = dialect_.language();
    unit_.language.extensions |= earlier;
  }

  // Shaders for Vulkan, which glslang has shaped, enable extensions anywhere.
  void on_extension(const Token& name, Line line) {
    if (!out_.empty()) {
      if (options_.flavour != Flavour::kVulkan) error(name.location(), "#extension must come before all declarations");
      note_language();
    }
    const std::optional<Dialect::Missing> missing = dialect_.read_extension(line);
    directives_.push_back({out_.size(), text_between(name, line.rest().back())});
    if (!missing) return;
    if (missing->is_required && missing_ == MissingExtensions::kRefuse) {
      not_supported(missing->name.location(), fmt::format("the extension {}", missing->name.text()));
    }
    if (unit_.missing_extension.view().empty()) unit_.missing_extension.assign(unit_, missing->name.text());
  }

  void on_include(const Token& name, Line line) {
    if (is_in_arguments_) error(name.location(), "#include among the arguments of a macro");
    const Token& first = line.peek();
    Inclusion inclusion{
        .name = {}, .includer = first.file->path.view(), .is_quoted = line.accept(Token::Kind::kString)};
    if (inclusion.is_quoted) {
      inclusion.name = first.text().substr(1, first.size - 2);
    } else {
      if (!first.is(ast::Operator::kLess)) line.expected("\"FILE\" or <FILE>");
      while (!line.peek().is(ast::Operator::kGreater)) {
        if (line.take().ends_line()) line.expected("'>'");
      }
      inclusion.name = text_between(first, line.take()).substr(1);
    }
    line.expect_end();

    if (include_depth_ == limits::kIncludeDepth) {
      not_supported(first.location(), fmt::format("#include nested more than {} deep", limits::kIncludeDepth));
    }
    if (!options_.include) error(first.location(), fmt::format("'{}' file not found", inclusion.name));
    const Expected<Source> source = options_.include(inclusion);
    if (!source && source.error().kind == Rejection::Kind::kInvalid) error(first.location(), source.error().message);
    if (!source) not_supported(first.location(), source.error().message);

    OpenFile included{.lexer = Lexer(unit_, add_file(*source, first.location())), .number = file_->number};
    OpenFile* includer = std::exchange(file_, &included);
    ++include_depth_;
    read_file();
    --include_depth_;
    file_ = includer;
  }

  uint64_t read_line_operand(Line& line) {
    const Location where = line.peek().location();
    const int64_t value = read_expression(line, macros_, UnknownNames::kAreErrors).value;
    if (value < 0 || value > INT32_MAX) error(where, fmt::format("{} is out of range for #line", value));
    return value;
  }

  void on_line(const Token& /*name*/, Line line) {
    const std::vector<Token> tokens = expanded(line, Expander::Place::kClosed);
    Line operands(tokens);
    const uint64_t number = read_line_operand(operands);
    if (operands.peek().is(Token::Kind::kString)) {
      dialect_.language().require({.extensions = {Extension::GOOGLE_cpp_style_line_directive}},
                                  operands.take().location(), "a file name in #line");
    } else if (!operands.at_end()) {
      file_->number = read_line_operand(operands);
    }
    operands.expect_end();
    // The number is that of the next line. Before 3.30, it was that of the directive.
    file_->line = number + (dialect_.language().offers({330, 100}) ? 0 : 1);
    file_->line_offset = tokens.back().end;
  }

  // Any other pragma is ignored: `optimize` and `debug` change no result.
  void on_pragma(const Token& name, Line line) {
    if (line.accept("STDGL") && line.accept("invariant") && line.accept(Token::Kind::kOpenParen) &&
        line.accept("all") && line.accept(Token::Kind::kCloseParen)) {
      unit_.invariant_all = name.location();
    }
  }

  ast::Unit& unit_;
  const ParseOptions& options_;
  MissingExtensions missing_;
  Dialect dialect_;
  MacroTable macros_{unit_, dialect_};
  Expander expander_{unit_, macros_, *this};
  OpenFile* file_ = nullptr;
  std::vector<Token> out_;
  std::array<RecentWord, 128> recent_words_{};
  uint32_t directive_count_ = 0;
  std::vector<LanguageDirective> directives_;
  size_t bytes_read_ = 0;
  uint32_t include_depth_ = 0;
  bool is_in_arguments_ = false;
  bool has_wide_arithmetic_ = false;
};

}  // namespace

Preprocessed preprocess(ast::Unit& unit, const Source& source, const ParseOptions& options, MissingExtensions missing) {
  return Preprocessor(unit, options, missing).run(source);
}

}  // namespace shakedown::glsl::syntax
