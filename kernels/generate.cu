// Arrays whose elements follow from their index: 0, 1, 2, ... and random values. One pack for each thread.
#include "operators.cuh"
#include "pack.cuh"

template <class T, class ValueAt>
__device__ void generate(T* out, Index n, ValueAt valueAt) {
  const Index pack = globalThread();
  Pack<T> values;
#pragma unroll
  for (int i = 0; i < Pack<T>::kItems; i++) values.items[i] = valueAt(pack * Pack<T>::kItems + i);
  if (wholePacks(out, pack + 1, n)) {
    storePack(out, pack, values);
  } else {
    storeGuarded(out, pack, n, values);
  }
}

template <class T>
__global__ void iota(T* out, Index n) {
  generate(out, n, [](Index i) { return T(i); });
}

// What follows must match internal/host/random.go bit for bit.
using Bits = unsigned long long;
constexpr Bits kGoldenRatio = 0x9e3779b97f4a7c15;

// The output function of SplitMix64.
__device__ inline Bits scramble(Bits x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

// These round each product, as the host does; a fused multiply-add would not.
__device__ inline float between(float lo, float hi, Bits bits) {
  const float share = float(unsigned(bits >> 40)) * 0x1p-24f;
  return __fadd_rn(__fmul_rn(lo, 1 - share), __fmul_rn(hi, share));
}

__device__ inline double between(double lo, double hi, Bits bits) {
  const double share = double(bits >> 11) * 0x1p-53;
  return __dadd_rn(__dmul_rn(lo, 1 - share), __dmul_rn(hi, share));
}

// Returns a value below span, each equally likely: the few draws that would favour some are drawn again.
__device__ inline Bits below(Bits span, Bits bits) {
  while (bits * span < span && bits * span < (0 - span) % span) bits = scramble(bits + kGoldenRatio);
  return __umul64hi(bits, span);
}

// Values lie in [lo, hi), and last is the highest of them. Integers come as unsigned, with hi == lo for all values.
template <class T>
__global__ void randomFill(T* out, Index n, Bits key, T lo, T hi, T last) {
  generate(out, n, [=](Index i) {
    const Bits bits = scramble(key + Bits(i) * kGoldenRatio);
    if constexpr (kIsFloat<T>) {
      const T value = between(lo, hi, bits);
      return value < lo ? lo : value > last ? last : value;
    } else {
      return hi == lo ? T(bits >> (64 - 8 * sizeof(T))) : T(lo + below(T(hi - lo), bits));
    }
  });
}
