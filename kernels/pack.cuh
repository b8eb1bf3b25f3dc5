// Moves 16 bytes at a time, the widest access that a thread has, and still takes any length and alignment.
#pragma once

using Index = long long;

template <class T>
struct alignas(16) Pack {
  static constexpr int kItems = 16 / sizeof(T);
  T items[kItems];
};

__device__ inline bool isAligned(const void* address) {
  return reinterpret_cast<unsigned long long>(address) % 16 == 0;
}

// Whole packs: the caller knows that data is aligned and the pack lies inside it.
template <class T>
__device__ Pack<T> loadPack(const T* data, Index pack) {
  return reinterpret_cast<const Pack<T>*>(data)[pack];
}

template <class T>
__device__ void storePack(T* data, Index pack, const Pack<T>& value) {
  reinterpret_cast<Pack<T>*>(data)[pack] = value;
}

// Any pack, an element at a time. Elements outside [0, n) read as padding and are not written.
template <class T>
__device__ Pack<T> loadGuarded(const T* data, Index pack, Index n, T padding) {
  Pack<T> value;
#pragma unroll
  for (int i = 0; i < Pack<T>::kItems; i++) {
    const Index at = pack * Pack<T>::kItems + i;
    value.items[i] = 0 <= at && at < n ? data[at] : padding;
  }
  return value;
}

template <class T>
__device__ void storeGuarded(T* data, Index pack, Index n, const Pack<T>& value) {
#pragma unroll
  for (int i = 0; i < Pack<T>::kItems; i++) {
    const Index at = pack * Pack<T>::kItems + i;
    if (0 <= at && at < n) data[at] = value.items[i];
  }
}

// Reports whether the packs before `end` are all whole.
template <class T>
__device__ bool wholePacks(const T* data, Index end, Index n) {
  return isAligned(data) && end * Pack<T>::kItems <= n;
}

__device__ inline Index globalThread() { return Index(blockIdx.x) * blockDim.x + threadIdx.x; }
