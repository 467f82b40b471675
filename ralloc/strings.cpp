// The string and printf functions, of both ralloc and linear contexts.

#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string_view>

#include "ralloc/include/shakedown/ralloc.h"
#include "ralloc/linear.h"

using namespace shakedown::ralloc;

namespace {

// It is printed before anything moves, so an argument may be the very string that is to grow.
class Printed {
 public:
  [[gnu::format(printf, 2, 0)]] Printed(const char* format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    length_ = std::vsnprintf(short_.data(), short_.size(), format, again);
    va_end(again);
    if (length_ < static_cast<int>(short_.size())) return;
    va_copy(again, arguments);
    length_ = vasprintf(&long_, format, again);
    va_end(again);
    if (length_ < 0) long_ = nullptr;
  }
  ~Printed() { std::free(long_); }
  Printed(const Printed&) = delete;
  Printed& operator=(const Printed&) = delete;

  std::optional<std::string_view> text() const {
    if (length_ < 0) return std::nullopt;
    return std::string_view(long_ != nullptr ? long_ : short_.data(), length_);
  }

 private:
  std::array<char, 256> short_;
  char* long_ = nullptr;
  int length_;
};

// Where new strings go: under a block, or in a linear context.
class Strings {
 public:
  static Strings under(const Call& call, const void* owner = nullptr) { return {call, owner, nullptr}; }
  static Strings in_linear(const Call& call, void* context) { return {call, nullptr, context}; }

  char* copy(std::optional<std::string_view> text) const { return joined(nullptr, 0, text); }

  bool rewrite_tail(char** string, size_t* start, std::optional<std::string_view> text) const {
    const size_t kept = *string == nullptr ? 0 : *start;
    char* result = joined(*string, kept, text);
    if (result == nullptr) return false;
    *string = result;
    *start = kept + text->size();
    show_written(start, sizeof(*start));
    return true;
  }

  bool append(char** string, std::optional<std::string_view> text) const {
    size_t length = *string == nullptr ? 0 : std::strlen(*string);
    return rewrite_tail(string, &length, text);
  }

 private:
  Strings(const Call& call, const void* owner, void* linear) : call_(call), owner_(owner), linear_(linear) {}

  char* joined(char* string, size_t kept, std::optional<std::string_view> text) const {
    if (!text || kept > kLargestSize || text->size() > kLargestSize) return nullptr;
    const Request request = {kept + text->size() + 1, Kind::kString};
    auto* result = static_cast<char*>(linear_ != nullptr  ? allocate_linear(call_, linear_, request)
                                      : string != nullptr ? resize(call_, call_.block(string), request)
                                                          : allocate(call_, call_.block_or_null(owner_), request));
    if (result == nullptr) return nullptr;
    if (linear_ != nullptr && kept != 0) std::memcpy(result, string, kept);
    if (!text->empty()) std::memmove(result + kept, text->data(), text->size());
    result[kept + text->size()] = '\0';
    show_written(result + kept + text->size(), 1);
    return result;
  }

  const Call& call_;
  const void* owner_;
  void* linear_;
};

std::string_view at_most(const char* text, size_t most) { return {text, strnlen(text, most)}; }

}  // namespace

// The text of a variadic function's `format` and the arguments after it.
#define SHAKEDOWN_PRINT_ARGUMENTS(printed)  \
  va_list arguments;                        \
  va_start(arguments, format);              \
  const Printed printed(format, arguments); \
  va_end(arguments)

char* ralloc_strdup(const void* owner, const char* text) {
  return text == nullptr ? nullptr : Strings::under(Call(), owner).copy(text);
}

char* ralloc_strndup(const void* owner, const char* text, size_t most) {
  return text == nullptr ? nullptr : Strings::under(Call(), owner).copy(at_most(text, most));
}

bool ralloc_strcat(char** string, const char* text) { return Strings::under(Call()).append(string, text); }

bool ralloc_strncat(char** string, const char* text, size_t most) {
  return Strings::under(Call()).append(string, at_most(text, most));
}

bool ralloc_str_append(char** string, const char* text, size_t string_length, size_t text_length) {
  return Strings::under(Call()).rewrite_tail(string, &string_length, std::string_view(text, text_length));
}

char* ralloc_asprintf(const void* owner, const char* format, ...) {
  SHAKEDOWN_PRINT_ARGUMENTS(printed);
  return Strings::under(Call(), owner).copy(printed.text());
}

char* ralloc_vasprintf(const void* owner, const char* format, va_list arguments) {
  return Strings::under(Call(), owner).copy(Printed(format, arguments).text());
}

bool ralloc_asprintf_append(char** string, const char* format, ...) {
  SHAKEDOWN_PRINT_ARGUMENTS(printed);
  return Strings::under(Call()).append(string, printed.text());
}

bool ralloc_vasprintf_append(char** string, const char* format, va_list arguments) {
  return Strings::under(Call()).append(string, Printed(format, arguments).text());
}

bool ralloc_asprintf_rewrite_tail(char** string, size_t* start, const char* format, ...) {
  SHAKEDOWN_PRINT_ARGUMENTS(printed);
  return Strings::under(Call()).rewrite_tail(string, start, printed.text());
}

bool ralloc_vasprintf_rewrite_tail(char** string, size_t* start, const char* format, va_list arguments) {
  return Strings::under(Call()).rewrite_tail(string, start, Printed(format, arguments).text());
}

char* linear_strdup(void* context, const char* text) {
  return text == nullptr ? nullptr : Strings::in_linear(Call(), context).copy(text);
}

bool linear_strcat(void* context, char** string, const char* text) {
  return Strings::in_linear(Call(), context).append(string, text);
}

char* linear_asprintf(void* context, const char* format, ...) {
  SHAKEDOWN_PRINT_ARGUMENTS(printed);
  return Strings::in_linear(Call(), context).copy(printed.text());
}

char* linear_vasprintf(void* context, const char* format, va_list arguments) {
  return Strings::in_linear(Call(), context).copy(Printed(format, arguments).text());
}

bool linear_asprintf_append(void* context, char** string, const char* format, ...) {
  SHAKEDOWN_PRINT_ARGUMENTS(printed);
  return Strings::in_linear(Call(), context).append(string, printed.text());
}

bool linear_vasprintf_append(void* context, char** string, const char* format, va_list arguments) {
  return Strings::in_linear(Call(), context).append(string, Printed(format, arguments).text());
}

bool linear_asprintf_rewrite_tail(void* context, char** string, size_t* start, const char* format, ...) {
  SHAKEDOWN_PRINT_ARGUMENTS(printed);
  return Strings::in_linear(Call(), context).rewrite_tail(string, start, printed.text());
}

bool linear_vasprintf_rewrite_tail(void* context, char** string, size_t* start, const char* format, va_list arguments) {
  return Strings::in_linear(Call(), context).rewrite_tail(string, start, Printed(format, arguments).text());
}
