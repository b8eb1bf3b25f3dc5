// out[i] = a[i] op b[i], one pack for each thread. The output may be either input.
#include "operators.cuh"
#include "pack.cuh"

// These two are not associative, and their identities work only on the right. Sub takes integers as unsigned.
template <class T>
struct Sub {
  static __device__ T identity() { return 0; }
  static __device__ T apply(T a, T b) { return a - b; }
};

template <class T>
struct Div {
  static __device__ T identity() { return 1; }
  static __device__ T apply(T a, T b) {
    if constexpr (kIsSigned<T> && !kIsFloat<T>) {
      if (b == -1) return T(0ull - a);  // C++ leaves the lowest value's quotient undefined
    }
    return a / b;
  }
};

template <class T, class Op>
__device__ Pack<T> combine(Pack<T> a, const Pack<T>& b) {
#pragma unroll
  for (int i = 0; i < Pack<T>::kItems; i++) a.items[i] = Op::apply(a.items[i], b.items[i]);
  return a;
}

template <class T, class Op>
__global__ void elementwise(T* out, const T* a, const T* b, Index n) {
  const Index pack = globalThread();
  if (wholePacks(out, pack + 1, n) && isAligned(a) && isAligned(b)) {
    storePack(out, pack, combine<T, Op>(loadPack(a, pack), loadPack(b, pack)));
  } else {
    const T padding = Op::identity();
    storeGuarded(out, pack, n, combine<T, Op>(loadGuarded(a, pack, n, padding), loadGuarded(b, pack, n, padding)));
  }
}
