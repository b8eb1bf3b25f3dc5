// Tells each tile of a sorting pass where its keys of one digit go, while the earlier tiles are still running.
//
// Each tile has a word for each digit. It first posts its own count there. Then it adds up the words of earlier tiles,
// back to one that holds an end position, and posts its own end position. This is the decoupled look-back of Merrill
// and Garland. The earlier tiles have started, because the GPU starts blocks in order.
#pragma once

#include "key_order.cuh"
#include "mailbox.cuh"

template <class Count>
class DigitChain {
 public:
  // The words start as zeros before pass 0.
  __device__ DigitChain(Count* words, unsigned tile, int digit, unsigned pass)
      : own_(words + size_t(tile) * kDigits + digit), tile_(tile), stale_(Count(2 * pass) << kValueBits) {}

  __device__ void postCount(Count count) const { post(own_, stale_ + kHasCount + count); }
  __device__ void postEnd(Count end) const { post(own_, stale_ + kHasEnd + end); }

  // Returns where this tile's keys start. Tile 0 must not call it.
  __device__ Count lookBack() const {
    constexpr int kWindow = 2;  // words read in one trip to memory
    Count start = 0;
    for (unsigned back = 1;; back += kWindow) {
      const auto wordAt = [&](int i) { return peek(own_ - size_t(min(back + i, tile_)) * kDigits) - stale_; };
      Count words[kWindow];
#pragma unroll
      for (int i = 0; i < kWindow; i++) words[i] = wordAt(i);
#pragma unroll
      for (int i = 0; i < kWindow; i++) {
        while (words[i] < kHasCount) words[i] = wordAt(i);
        start += words[i] % kHasCount;
        if (words[i] >= kHasEnd) return start;
      }
    }
  }

 private:
  // The top two bits count a word's postings, modulo 4. A pass leaves them 2 higher than it found them, so what it
  // leaves reads as "nothing yet" in the next pass, and no clearing is needed in between.
  static constexpr int kValueBits = 8 * sizeof(Count) - 2;
  static constexpr Count kHasCount = Count(1) << kValueBits, kHasEnd = Count(2) << kValueBits;

  Count* own_;
  unsigned tile_;
  Count stale_;
};
