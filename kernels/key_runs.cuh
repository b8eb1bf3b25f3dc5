// Reads an array once with the whole grid, in wide loads and in no set order.
#pragma once

#include "pack.cuh"

// Calls visit(run, length, at) on runs that hold each key once. A run has the keys from position `at` on, in registers.
template <int Threads, int Loads, class Key, class Visit>
__device__ void forEachRun(const Key* keys, Index n, Visit visit) {
  // The keys are cut into an unaligned head, whole batches of packs, and a tail.
  constexpr int kItems = Pack<Key>::kItems;
  const Index head = min(n, Index((0 - reinterpret_cast<unsigned long long>(keys)) % 16 / sizeof(Key)));
  const Index batches = (n - head) / (Threads * Loads * kItems), tail = head + batches * Threads * Loads * kItems;
  for (Index batch = blockIdx.x; batch < batches; batch += gridDim.x) {
    const Index first = batch * Loads * Threads + threadIdx.x;
    Pack<Key> packs[Loads];
#pragma unroll
    for (int load = 0; load < Loads; load++) packs[load] = loadPack(keys + head, first + load * Threads);
#pragma unroll
    for (int load = 0; load < Loads; load++) visit(packs[load].items, kItems, head + (first + load * Threads) * kItems);
  }
  for (Index i = globalThread(); i < head + n - tail; i += Index(gridDim.x) * Threads) {
    const Index at = i < head ? i : i - head + tail;
    const Key key = keys[at];
    visit(&key, 1, at);
  }
}
