#include "harness/markup.h"

#include <fmt/core.h>

#include <optional>

#include "harness/utf8.h"

namespace shakedown {
namespace {

constexpr std::string_view kCommonStyle = R"(
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #59636e; --line: #d8dee4; --wash: #f4f6f8;
  --blue: #2f6fbd; --amber: #e08a1e; --bad: #c4262e }
@media (prefers-color-scheme: dark) {
  :root { --paper: #11151a; --ink: #e3e8ee; --faint: #98a3af; --line: #2f3741; --wash: #1a2028;
    --blue: #5b9be6; --amber: #f0a848; --bad: #ff7b78 } }
* { box-sizing: border-box }
body { max-width: 64rem; margin: 0 auto; padding: 1rem 1rem 4rem; background: var(--paper); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; margin: .5rem 0 0 } h2 { font-size: 1.15rem; margin: 2.2rem 0 0 }
p { margin: .3rem 0 .8rem; color: var(--faint) } a { color: var(--blue) } nav a { margin-right: .8rem; white-space: nowrap }
small { color: var(--faint); font-size: inherit } .bad { color: var(--bad) }
.key { display: inline-block; width: .75em; height: .75em; margin-right: .3em; border-radius: 2px }
.axis { display: flex; justify-content: space-between; gap: 1rem; color: var(--faint); font-size: .8rem }
ul { padding-left: 1.2rem }
.scroll { overflow-x: auto; margin: .3rem 0 .8rem }
table { border-collapse: collapse; font-size: .85rem; white-space: nowrap; font-variant-numeric: tabular-nums }
th, td { padding: .15rem 1.2rem .15rem 0; text-align: left; border-bottom: 1px solid var(--line) }
th { color: var(--faint); font-weight: 500 } .number { text-align: right })";

// The length in UTF-8 of the first character, or 0 if it is ill-formed, a control, or one that XML forbids.
size_t printable_length(std::string_view text) {
  const std::optional<Utf8Character> character = first_character(text);
  if (!character) return 0;
  const auto [code, bytes] = *character;
  const bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0);
  return is_control || code == 0xfffe || code == 0xffff ? 0 : bytes;
}

std::string printable_but_for(std::string_view kept, std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    if (kept.contains('\n') && text.starts_with("\r\n")) text.remove_prefix(1);
    const size_t length = kept.contains(text.front()) ? 1 : printable_length(text);
    safe += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return safe;
}

std::string with_entities(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    escaped += std::string_view("<>&\"'").contains(letter) ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace

std::string printable(std::string_view text) { return printable_but_for("", text); }
std::string printable_lines(std::string_view text) { return printable_but_for("\t\n", text); }

std::string html(std::string_view text) { return with_entities(printable(text)); }
std::string html_lines(std::string_view text) { return with_entities(printable_lines(text)); }

// An underscore within a word means nothing to Markdown, and names are full of them.
std::string markdown_text(std::string_view text) {
  const auto is_letter = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
  };
  const std::string plain = printable(text);
  std::string escaped;
  for (size_t at = 0; at < plain.size(); ++at) {
    const bool is_in_word = plain[at] == '_' && at > 0 && is_letter(plain[at - 1]) && is_letter(plain[at + 1]);
    if (!is_in_word && std::string_view("\\`*_[]<>|&~$@#!").contains(plain[at])) escaped += '\\';
    escaped += plain[at];
  }
  return escaped;
}

std::string markdown_block(std::string_view language, std::string_view text) {
  std::string fence = "```";
  while (text.contains(fence)) fence += fence;
  return fmt::format("{0}{1}\n{2}{3}{0}\n", fence, language, printable_lines(text), text.ends_with('\n') ? "" : "\n");
}

std::string HtmlTable::text() const { return fmt::format("<div class=\"scroll\"><table>\n{}</table></div>\n", rows_); }

void HtmlTable::add(const char* tag, std::initializer_list<std::string_view> cells) {
  rows_ += "<tr>";
  for (size_t column = 0; const std::string_view cell : cells) {
    rows_ += fmt::format("<{}{}>{}", tag, column++ < first_number_ ? "" : " class=\"number\"", html(cell));
  }
  rows_ += '\n';
}

std::string html_page(std::string_view title, std::string_view style, std::string_view body) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}{}</style>
{}</html>
)",
                     html(title), kCommonStyle, style, body);
}

}  // namespace shakedown
