// Maps the bits of a key to an unsigned integer that orders as the key does, and cuts digits from that.
#pragma once

constexpr int kDigitBits = 8, kDigits = 1 << kDigitBits;

// `flip` is XORed in last. It holds the sign bit for signed integers, and is inverted for a descending sort.
template <class Key, bool IsFloat>
struct KeyOrder {
  static constexpr Key kAllBits = Key(~0ull), kMagnitude = kAllBits >> 1;
  static constexpr Key kInfinity = Key(sizeof(Key) == 4 ? 0x7f800000 : 0x7ff0000000000000);
  Key flip;

  // Floats count down from +Inf at the top, which gives -0 and +0 one value. Every NaN is 0.
  __device__ Key rank(Key key) const {
    if constexpr (IsFloat) {
      const Key magnitude = key & kMagnitude, zero = kAllBits - kInfinity;
      key = magnitude > kInfinity ? 0 : key > kMagnitude ? zero - magnitude : zero + magnitude;
    }
    return key ^ flip;
  }

  // A key whose rank has every bit set, so that it comes last in every pass.
  __device__ Key last() const {
    if constexpr (IsFloat) {
      return flip ? kAllBits : kInfinity;
    } else {
      return ~flip;
    }
  }
};

// The mask of the digit that starts at bit `shift`, when bits from `endBit` up do not count.
__device__ inline unsigned digitMask(int shift, int endBit) { return (1u << min(endBit - shift, kDigitBits)) - 1; }
