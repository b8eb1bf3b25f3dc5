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

  // Only NaNs and zeros share a rank. Of those, +0 counts as the only key of its own.
  __device__ bool isOnlyKeyOfItsRank(Key key) const {
    return !IsFloat || ((key & kMagnitude) <= kInfinity && key != Key(~kMagnitude));
  }

  // Undoes `rank` for such a key.
  __device__ Key keyOf(Key rank) const {
    rank ^= flip;
    if constexpr (IsFloat) {
      const Key zero = kAllBits - kInfinity;
      return rank >= zero ? rank - zero : (zero - rank) | ~kMagnitude;
    }
    return rank;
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

// Has bits `begin` to `end` - 1 set.
template <class Key>
__device__ Key bitRange(int begin, int end) {
  return begin == end ? 0 : Key(~0ull >> (64 - end + begin) << begin);
}

// The number of bits up to the highest one that is set.
template <class Key>
__device__ int bitLength(Key bits) {
  return sizeof(Key) == 8 ? 64 - __clzll(bits) : 32 - __clz(unsigned(bits));
}
