// The two rules that give a value's bin. Their fields are explained in internal/primitive, which they must match.
#pragma once

using Bits = unsigned long long;

constexpr unsigned kNoBin = 0xffffffff;

// Returns the high word of a * b + c + d.
__device__ inline Bits multiplyAdd(Bits a, Bits b, Bits c, Bits d) {
  const Bits withC = a * b + c, withD = withC + d;
  return __umul64hi(a, b) + (withC < c) + (withD < d);
}

// For integers with whole bounds: the whole part of start + (x - first) * step. T is unsigned.
template <class T, int Places>
struct WholeBins {
  Bits first, span, start[1 + Places], step[1 + Places];

  __device__ unsigned binOf(T x, unsigned) const {
    const T distance = x - T(first);
    const unsigned low = unsigned(distance);
    Bits carried = 0;
    if constexpr (Places == 1) {
      // The distance has 32 bits here, so each half of the fraction takes one multiply-add.
      carried = (Bits(low) * unsigned(step[1]) + unsigned(start[1])) >> 32;
      carried = (Bits(low) * unsigned(step[1] >> 32) + (start[1] >> 32) + carried) >> 32;
    } else {
#pragma unroll
      for (int place = Places; place > 0; place--) carried = multiplyAdd(distance, step[place], start[place], carried);
    }
    const unsigned bin = low * unsigned(step[0]) + unsigned(start[0]) + unsigned(carried);
    return bin | (distance > T(span) ? kNoBin : 0);  // with no branch, a thread's elements overlap
  }
};

// For the rest: the last bin whose edge is not above x. A product guesses it, and edges settle any doubt.
template <class T, bool Single>
struct EdgeBins {
  static constexpr int kGuessPlaces = 20;
  double first, end, start, width, divisor, scale, offset;
  Bits doubt, reach;

  // The intrinsics keep the product from being fused with the sum.
  __device__ double edge(unsigned bin) const {
    const double exact = __dadd_rn(start, __dmul_rn(width, bin)) / divisor;
    return Single ? float(exact) : exact;
  }

  // It is seldom needed, and a copy for each element in flight would fill the instruction cache.
  static __device__ __noinline__ unsigned settle(EdgeBins rule, double x, unsigned guess, unsigned bins) {
    if (guess < bins && rule.edge(guess) <= x) return guess;
    unsigned low = guess > rule.reach ? guess - unsigned(rule.reach) : 0, high = min(guess, bins);
    while (low + 1 < high) {
      const unsigned middle = low + (high - low) / 2;
      (rule.edge(middle) <= x ? low : high) = middle;
    }
    return low;
  }

  __device__ unsigned binOf(T value, unsigned bins) const {
    const double x = value;
    const bool inside = Single ? (float(first) <= value) & (value < float(end)) : (first <= x) & (x < end);
    const Bits guess = __double_as_longlong(fma(x, scale, offset));
    const unsigned bin = unsigned(guess >> kGuessPlaces), fraction = unsigned(guess) % (1 << kGuessPlaces);
    if (inside & (fraction < unsigned(doubt))) return settle(*this, x, bin, bins);
    return inside ? bin : kNoBin;
  }
};
