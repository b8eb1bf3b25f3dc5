// Starts data on its way into the L2 cache, without holding registers or waiting for it.
#pragma once

#include "pack.cuh"

// A block of Threads threads fetches elements start to start + Length - 1, unless some are outside [0, n).
template <int Threads, int Length, class T>
__device__ void prefetchTile(const T* data, Index start, Index n) {
  constexpr int kStride = 64 / sizeof(T);
  if (start < 0 || start + Length > n) return;
#pragma unroll
  for (int first = 0; first < Length; first += Threads * kStride) {
    const int at = first + threadIdx.x * kStride;
    if (at < Length) asm volatile("prefetch.global.L2 [%0];" ::"l"(data + start + at));
  }
}

// The same for a length that is known only now.
template <int Threads, class T>
__device__ void prefetchSpan(const T* data, int length) {
  constexpr int kStride = 64 / sizeof(T);
#pragma unroll 1
  for (int at = threadIdx.x * kStride; at < length; at += Threads * kStride) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(data + at));
  }
}
