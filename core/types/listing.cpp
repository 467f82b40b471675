#include "core/types/listing.h"

#include <fmt/core.h>

namespace shakedown {

const std::string& Listing::name(const Variable& variable) {
  std::string& unique = names_[&variable];
  if (unique.empty()) {
    unique = variable.label();
    const unsigned earlier = name_counts_[unique]++;
    if (earlier > 0 || variable.name.view().empty()) unique += fmt::format("#{}", earlier);
  }
  return unique;
}

void Listing::note(const alloc::Object& object) {
  if (notes_ == nullptr) return;
  if (const auto found = notes_->find(&object); found != notes_->end()) pending_notes_.push_back(found->second);
}

void Listing::line(std::string_view text) {
  text_ += fmt::format("{:{}}{}\n", "", 2 * depth_, text);
  for (const std::string& each : std::exchange(pending_notes_, {})) {
    text_ += fmt::format("{:{}}^^^ {}\n", "", 2 * depth_, each);
  }
}

void Listing::line(const alloc::Object& object, std::string_view text) {
  note(object);
  line(text);
}

}  // namespace shakedown
