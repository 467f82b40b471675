// A hash table that only grows, so that threads can read it and add to it with no lock.

#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace shakedown::ralloc {

// A Node has a `key` and a `next`. Two threads may each add the same key; later searches find one.
template <class Node, unsigned kBits>
class InternTable {
 public:
  const Node* find(uint64_t key) const {
    const Node* node = buckets_[bucket_of(key)].load(std::memory_order_acquire);
    while (node != nullptr && node->key != key) node = node->next;
    return node;
  }

  const Node* add(Node* node) {
    std::atomic<const Node*>& bucket = buckets_[bucket_of(node->key)];
    node->next = bucket.load(std::memory_order_acquire);
    while (!bucket.compare_exchange_weak(node->next, node, std::memory_order_acq_rel)) {
    }
    return node;
  }

 private:
  static size_t bucket_of(uint64_t key) { return (key * 0x9e3779b97f4a7c15) >> (64 - kBits); }

  std::array<std::atomic<const Node*>, size_t{1} << kBits> buckets_{};
};

}  // namespace shakedown::ralloc
