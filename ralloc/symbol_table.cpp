#include "ralloc/symbol_table.h"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>

namespace shakedown::ralloc {
namespace {

std::span<const std::byte> map_file(const char* path) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  const auto size = static_cast<size_t>(lseek(file, 0, SEEK_END));
  const void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (bytes == MAP_FAILED) return {};
  return {static_cast<const std::byte*>(bytes), size};
}

// Empty if it does not lie within the file.
template <class T>
std::span<const T> array_in(std::span<const std::byte> file, size_t offset, size_t bytes) {
  if (offset > file.size() || bytes > file.size() - offset || offset % alignof(T) != 0) return {};
  return {reinterpret_cast<const T*>(file.data() + offset), bytes / sizeof(T)};
}

bool describes_class(std::string_view name) { return name.starts_with("_ZTV") || name.starts_with("_ZTI"); }

}  // namespace

SymbolTable::SymbolTable(const char* path) {
  const std::span<const std::byte> file = map_file(path);
  const auto header = array_in<ElfW(Ehdr)>(file, 0, sizeof(ElfW(Ehdr)));
  if (header.empty()) return;
  const auto sections = array_in<ElfW(Shdr)>(file, header[0].e_shoff, header[0].e_shnum * sizeof(ElfW(Shdr)));
  for (const auto& section : sections) {
    if (section.sh_type != SHT_SYMTAB || section.sh_link >= sections.size()) continue;
    const auto names = array_in<char>(file, sections[section.sh_link].sh_offset, sections[section.sh_link].sh_size);
    if (names.empty() || names.back() != '\0') continue;
    for (const auto& symbol : array_in<ElfW(Sym)>(file, section.sh_offset, section.sh_size)) {
      if (symbol.st_size == 0 || symbol.st_name >= names.size()) continue;
      const char* name = &names[symbol.st_name];
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC || describes_class(name)) {
        symbols_.push_back({symbol.st_value, symbol.st_size, name});
      }
    }
  }
  std::ranges::sort(symbols_, std::ranges::greater(), &Symbol::start);
}

SymbolTable::Symbol SymbolTable::symbol_at(uintptr_t address) const {
  const auto found = std::ranges::lower_bound(symbols_, address, std::ranges::greater(), &Symbol::start);
  return found != symbols_.end() && address - found->start < found->size ? *found : Symbol();
}

}  // namespace shakedown::ralloc
