// Text for pages, tables and programs. Shaders and their messages may hold any bytes, and all must stay text.

#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace shakedown {

// With `?` for each control character and each byte that is not UTF-8, so that a name cannot break a line, drive a
// terminal, or make a file ill-formed XML.
std::string printable(std::string_view text);

// The same, but it keeps tabs and line ends.
std::string printable_lines(std::string_view text);

// For HTML or XML, as content or as the value of an attribute.
std::string html(std::string_view text);
std::string html_lines(std::string_view text);

std::string markdown_text(std::string_view text);
std::string markdown_block(std::string_view language, std::string_view text);

// One of nlohmann's values, and a line feed. What is not UTF-8 becomes U+FFFD, where dump() alone would throw.
template <class Json>
std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

// The same, indented.
template <class Json>
std::string json_file(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

class HtmlTable {
 public:
  // The columns from `first_number` on are figures.
  HtmlTable(size_t first_number, std::initializer_list<std::string_view> headings) : first_number_(first_number) {
    add("th", headings);
  }

  void add(std::initializer_list<std::string_view> cells) { add("td", cells); }
  std::string text() const;

 private:
  void add(const char* tag, std::initializer_list<std::string_view> cells);

  size_t first_number_;
  std::string rows_;
};

// A page that needs no other file. `style` comes after the colours, type and tables that all our pages share.
std::string html_page(std::string_view title, std::string_view style, std::string_view body);

}  // namespace shakedown
