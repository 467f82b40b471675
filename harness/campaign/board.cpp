#include "harness/campaign/board.h"

#include <sys/mman.h>
#include <unistd.h>

#include <span>

#include "core/support/hash.h"

namespace shakedown::campaign {

std::string join_names(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ",") + name;
  return text.empty() ? "none" : text;
}

std::vector<std::string> split_names(std::string_view text) {
  std::vector<std::string> names;
  while (!text.empty() && text != "none") {
    const std::string_view name = text.substr(0, text.find(','));
    names.emplace_back(name);
    text.remove_prefix(std::min(name.size() + 1, text.size()));
  }
  return names;
}

void Board::mark_input_fatal() { fatal_inputs[deaths++ % fatal_inputs.size()] = hash_text(input.get()); }

bool Board::is_fatal(uint64_t input_hash) const {
  const auto known = std::span(fatal_inputs).first(std::min(deaths, fatal_inputs.size()));
  return std::ranges::find(known, input_hash) != known.end();
}

Board* map_board(int descriptor) {
  if (ftruncate(descriptor, sizeof(Board)) != 0) return nullptr;
  void* memory = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<Board*>(memory);
}

void unmap_board(Board* board) { munmap(board, sizeof(Board)); }

}  // namespace shakedown::campaign
