// Arrays whose elements follow from their index: 0, 1, 2, ... and random values. One pack for each thread.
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

__device__ inline Bits draw(Bits key, Index i) { return scramble(key + Bits(i) * kGoldenRatio); }

// Returns a value below span, each equally likely: the few draws that would favour some are drawn again.
__device__ inline Bits below(Bits span, Bits bits) {
  while (bits * span < span && bits * span < (0 - span) % span) bits = scramble(bits + kGoldenRatio);
  return __umul64hi(bits, span);
}

// T is unsigned, and a span of 0 stands for all of its values.
template <class T>
__global__ void randomIntegers(T* out, Index n, Bits key, Bits lo, Bits span) {
  generate(out, n, [=](Index i) {
    return T(span == 0 ? draw(key, i) >> (64 - 8 * sizeof(T)) : lo + below(span, draw(key, i)));
  });
}

// Rounding down gives each float the stretch up to the next one. Rounding to nearest would favour even ones.
template <class T>
__global__ void randomFloats(T* out, Index n, Bits key, double start, double width, double scale, double last) {
  generate(out, n, [=](Index i) {
    const double share = double(draw(key, i) >> 11) * 0x1p-53;
    const double exact = scale * __dadd_rd(start, __dmul_rn(width, share));
    const double value = (exact > last ? last : exact) + 0.0;  // the sum turns -0 into +0
    return sizeof(T) == 4 ? T(__double2float_rd(value)) : T(value);
  });
}
