// Counts the digits for every pass of a radix sort, in one reading of the keys.
#include "key_order.cuh"
#include "pack.cuh"

// counts[pass * kDigits + digit] starts at 0. Passes cover bits beginBit to endBit - 1, a digit each.
template <class Key, bool IsFloat, class Count, int Threads, int Loads>
__global__ __launch_bounds__(Threads) void countDigits(Count* counts, const Key* keys, Index n,
                                                       KeyOrder<Key, IsFloat> order, int beginBit, int endBit) {
  // Lanes use different copies of a counter, in different banks, so that fewer of their atomics collide.
  constexpr int kPasses = sizeof(Key), kCopies = 32 / kPasses, kItems = Pack<Key>::kItems;
  __shared__ unsigned counters[kPasses * kDigits][kCopies];
  for (int i = threadIdx.x; i < kPasses * kDigits * kCopies; i += Threads) counters[i / kCopies][i % kCopies] = 0;
  __syncthreads();  // all counters are clear before any is used

  const Key counted = KeyOrder<Key, IsFloat>::kAllBits >> (8 * sizeof(Key) - (endBit - beginBit));
  const auto count = [&](Key key) {
    const Key bits = order.rank(key) >> beginBit & counted;
#pragma unroll
    for (int pass = 0; pass < kPasses; pass++) {
      atomicAdd(&counters[pass * kDigits + unsigned(bits >> pass * kDigitBits) % kDigits][threadIdx.x % kCopies], 1);
    }
  };

  // Order does not matter here, so the keys are cut into an unaligned head, whole batches of packs, and a tail.
  const Index head = min(n, Index((0 - reinterpret_cast<unsigned long long>(keys)) % 16 / sizeof(Key)));
  const Index batches = (n - head) / (Threads * Loads * kItems), tail = head + batches * Threads * Loads * kItems;
  for (Index batch = blockIdx.x; batch < batches; batch += gridDim.x) {
    Pack<Key> packs[Loads];
#pragma unroll
    for (int load = 0; load < Loads; load++) {
      packs[load] = loadPack(keys + head, (batch * Loads + load) * Threads + threadIdx.x);
    }
#pragma unroll
    for (int i = 0; i < Loads * kItems; i++) count(packs[i / kItems].items[i % kItems]);
  }
  if (globalThread() < head) count(keys[globalThread()]);
  for (Index i = tail + globalThread(); i < n; i += Index(gridDim.x) * Threads) count(keys[i]);
  __syncthreads();  // all keys are counted before the copies are added up

  for (int i = threadIdx.x; i < kPasses * kDigits; i += Threads) {
    unsigned sum = 0;
#pragma unroll
    for (int copy = 0; copy < kCopies; copy++) sum += counters[i][(copy + i) % kCopies];
    if (sum != 0) atomicAdd(&counts[i], Count(sum));
  }
}
