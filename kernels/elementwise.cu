// out[i] = a[i] op b[i], one pack for each thread. The output may be either input.
#include "operators.cuh"
#include "pack.cuh"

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
    storeGuarded(out, pack, n, combine<T, Op>(loadGuarded(a, pack, n, T(0)), loadGuarded(b, pack, n, T(0))));
  }
}
