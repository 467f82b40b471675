#include "harness/reduce/pieces.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <span>
#include <vector>

#include "harness/load/instructions.h"

namespace shakedown::reduce {
namespace {

constexpr size_t kWordBytes = sizeof(uint32_t);
constexpr size_t kLongestRun = 4;  // Of tokens that can only go together, as `+ x` or `[2]` do.

struct Piece {
  size_t begin;
  size_t end;
};

using Pieces = std::vector<Piece>;

// In order of their beginnings. They may overlap.
std::string without_pieces(std::string_view contents, std::span<const Piece> pieces) {
  std::string rest;
  size_t at = 0;
  for (const Piece& piece : pieces) {
    if (piece.begin > at) rest += contents.substr(at, piece.begin - at);
    at = std::max(at, piece.end);
  }
  return rest += contents.substr(at);
}

bool remove_pieces(Search& search, Pace pace, FunctionRef<Pieces(std::string_view)> cut) {
  Pieces pieces;
  return try_edits(
      pace, [&] { return search.is_stopped(); }, [&] { return (pieces = cut(search.best())).size(); },
      [&](size_t first, size_t size) {
        return search.attempt(without_pieces(search.best(), std::span(pieces).subspan(first, size)));
      });
}

Pieces cut_into_lines(std::string_view text) {
  Pieces lines;
  for (size_t at = 0; at < text.size(); at = lines.back().end) {
    lines.push_back({at, std::min(text.find('\n', at), text.size() - 1) + 1});
  }
  return lines;
}

// A token takes the spaces after it along.
Pieces cut_into_tokens(std::string_view text) {
  const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) || letter == '_' || letter > 0x7f; };
  Pieces tokens;
  for (size_t at = 0; at < text.size(); at = tokens.back().end) {
    size_t end = at + 1;
    while (end < text.size() && is_in_word(text[at]) && is_in_word(text[end])) ++end;
    tokens.push_back({at, std::min(text.find_first_not_of(" \t", end), text.size())});
  }
  return tokens;
}

Pieces cut_into_runs(std::string_view text) {
  const Pieces tokens = cut_into_tokens(text);
  Pieces runs;
  for (size_t first = 0; first < tokens.size(); ++first) {
    for (size_t last = first + 1; last < std::min(first + kLongestRun, tokens.size()); ++last) {
      runs.push_back({tokens[first].begin, tokens[last].end});
    }
  }
  return runs;
}

Pieces cut_at_brackets(std::string_view text) {
  Pieces insides;
  std::vector<size_t> open;
  for (size_t at = 0; at < text.size(); ++at) {
    if (std::string_view("([{").contains(text[at])) open.push_back(at + 1);
    if (!std::string_view(")]}").contains(text[at]) || open.empty()) continue;
    if (open.back() < at) insides.push_back({open.back(), at});
    open.pop_back();
  }
  std::ranges::sort(insides, {}, &Piece::begin);
  return insides;
}

Pieces cut_into_instructions(std::string_view bytes) {
  Pieces instructions;
  for (size_t at = loading::kHeaderWords * kWordBytes; at + kWordBytes <= bytes.size(); at = instructions.back().end) {
    uint32_t first_word = 0;
    std::memcpy(&first_word, &bytes[at], kWordBytes);
    const size_t words = std::max(first_word >> spv::WordCountShift, 1U);
    instructions.push_back({at, std::min(at + words * kWordBytes, bytes.size())});
  }
  return instructions;
}

Pieces cut_into_words(std::string_view bytes) {
  Pieces words;
  for (size_t at = 0; at < bytes.size(); at += kWordBytes)
    words.push_back({at, std::min(at + kWordBytes, bytes.size())});
  return words;
}

}  // namespace

bool remove_lines(Search& search) { return remove_pieces(search, Pace::kHalving, &cut_into_lines); }

bool remove_tokens(Search& search) {
  bool has_shrunk = remove_pieces(search, Pace::kOneByOne, &cut_at_brackets);
  has_shrunk |= remove_pieces(search, Pace::kHalving, &cut_into_tokens);
  return has_shrunk || remove_pieces(search, Pace::kOneByOne, &cut_into_runs);
}

bool remove_words(Search& search) {
  return remove_pieces(search, Pace::kHalving, &cut_into_instructions) ||
         remove_pieces(search, Pace::kHalving, &cut_into_words);
}

}  // namespace shakedown::reduce
