#include "fuzzers/dictionaries.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <system_error>

namespace shakedown::fuzz {

std::string dictionary_file(std::string_view target) {
  const std::map<std::string_view, std::string_view> dictionaries = {
#include "dictionaries.inc"
  };
  const std::string_view text = dictionaries.at(target);
  const int descriptor = memfd_create("dictionary", 0);
  if (descriptor < 0 || write(descriptor, text.data(), text.size()) != std::ssize(text)) {
    throw std::system_error(errno, std::generic_category(), "cannot keep the dictionary in memory");
  }
  return fmt::format("/proc/self/fd/{}", descriptor);
}

}  // namespace shakedown::fuzz
