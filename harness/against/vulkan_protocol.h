// What shakedown and shakedown-vulkan say to each other, over a socket. A message is a list of lists of words.
//
//   greeting   the device's description, its Device, its capabilities
//   request    a module, its entry point's name, a Binding for each buffer, and then the buffers of each run in turn
//   reply      an error or nothing, and then the same buffers after each run

#pragma once

#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shakedown::against::protocol {

using Part = std::vector<uint32_t>;
using Message = std::vector<Part>;

inline constexpr size_t kPartsBeforeBuffers = 3;  // In a request.

struct Device {
  uint32_t spirv_version;
  uint32_t has_any_layout;  // Scalar blocks, and std430 in uniform buffers.
  uint32_t zeroes_shared_memory;
  uint32_t sets;
  uint32_t buffers;  // Of both kinds.
  uint32_t storage_buffers;
  uint32_t uniform_buffers;
  uint32_t uniform_bytes;
  uint32_t push_constant_bytes;
  uint32_t shared_bytes;
};

struct Binding {
  enum class Kind : uint32_t { kStorage, kUniform, kPushConstant };

  Kind kind;
  uint32_t set = 0;
  uint32_t binding = 0;

  bool operator==(const Binding&) const = default;
};

template <class Item>
Part pack(std::span<const Item> items) {
  Part part((items.size_bytes() + sizeof(uint32_t) - 1) / sizeof(uint32_t));
  if (!items.empty()) std::memcpy(part.data(), items.data(), items.size_bytes());
  return part;
}

template <class Item>
std::vector<Item> unpack(const Part& part) {
  std::vector<Item> items(part.size() * sizeof(uint32_t) / sizeof(Item));
  if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), part.data(), items.size() * sizeof(Item));
  return items;
}

inline Part pack_text(std::string_view text) { return pack<char>(text); }

inline std::string unpack_text(const Part& part) {
  std::vector<char> letters = unpack<char>(part);
  letters.push_back('\0');
  return letters.data();
}

// `move` is send() or recv().
template <class Move>
bool transfer(std::span<uint32_t> words, const Move& move) {
  for (std::span<std::byte> rest = std::as_writable_bytes(words); !rest.empty();) {
    const ssize_t count = move(rest.data(), rest.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) rest = rest.subspan(count);
  }
  return true;
}

inline bool send_message(int socket, const Message& message) {
  Part words = {static_cast<uint32_t>(message.size())};
  for (const Part& part : message) {
    words.push_back(part.size());
    words.insert(words.end(), part.begin(), part.end());
  }
  return transfer(words, [&](void* bytes, size_t size) { return send(socket, bytes, size, MSG_NOSIGNAL); });
}

// Nothing, if the other end has gone or has lost its mind.
inline std::optional<Message> receive_message(int socket) {
  constexpr uint32_t kLongest = 1U << 24;
  const auto take = [&](void* bytes, size_t size) { return recv(socket, bytes, size, 0); };
  uint32_t count = 0;
  if (!transfer({&count, 1}, take) || count > kLongest) return std::nullopt;
  Message message(count);
  for (Part& part : message) {
    if (!transfer({&count, 1}, take) || count > kLongest) return std::nullopt;
    part.resize(count);
    if (!transfer(part, take)) return std::nullopt;
  }
  return message;
}

}  // namespace shakedown::against::protocol
