// Finds out whether a sort can take the short route: two passes on the keys' top bits, and the rest in shared memory.
//
// Keys that agree in their top bits form a bucket. The route is open if every bucket fits a block of sortGroups.
// A sample says which bits are the top ones, and spares the count where it is bound to fail. The count is exact, so
// a misleading sample costs only time.
#include "block.cuh"
#include "bucket_groups.cuh"
#include "key_runs.cuh"

// Each thread passes the bucket of a key that it has sampled. Reports whether one of `buckets` has far more of them
// than its fair share allows. The counters are zeros, and are left so.
template <int Threads>
__device__ bool isCrowded(unsigned* counters, unsigned bucket, float allowedShare) {
  constexpr int kChance = 8;  // more than this many beyond twice the allowance is no accident
  const unsigned before = atomicAdd(&counters[bucket], 1);
  const bool crowded = __syncthreads_or(before > 2 * allowedShare * Threads + kChance);
  counters[bucket] = 0;
  __syncthreads();  // they are clear before their next use
  return crowded;
}

// `totals`, which has 1 << bits words, and the first two rows of digitCounts start as zeros.
// Shared memory holds padded(1 << bits) + 1 words.
template <class Key, bool IsFloat, int Threads, int Loads>
__global__ __launch_bounds__(Threads) void countBuckets(SortPlan* plan, Span* groups, unsigned* digitCounts,
                                                        unsigned* totals, const Key* keys, int n,
                                                        KeyOrder<Key, IsFloat> order, int bits, int capacity) {
  extern __shared__ unsigned counters[];
  __shared__ Key perWarp[Threads / kLanes];
  const int buckets = 1 << bits;

  // 1. Every block looks at the same sample, and comes to the same verdict.
  const auto sampled = [&](int thread) { return order.rank(keys[thread * (n / Threads)]); };
  const Key first = sampled(0), own = sampled(threadIdx.x), next = sampled(min(threadIdx.x + 1, Threads - 1));
  for (int i = threadIdx.x; i < buckets; i += Threads) counters[i] = 0;
  const int topBit = bitLength(blockOr(Key(own ^ first), perWarp)), shift = topBit - bits;
  // Two plain passes do for short keys, and countDigits will notice sorted ones.
  if (topBit <= 2 * kDigitBits || __syncthreads_and(own <= next)) return;
  const auto bucketOf = [&](Key rank) { return unsigned(rank >> shift) & (buckets - 1); };
  // Single buckets show keys that repeat, and wide ranges of them show a slope.
  const float share = float(capacity) / n;
  const int wide = max(bits - kDigitBits, 0);
  if (isCrowded<Threads>(counters, bucketOf(own), share)) return;
  if (isCrowded<Threads>(counters, bucketOf(own) >> wide, share * (1 << wide))) return;

  // 2. Count, and watch for keys that differ above the sample's top bit.
  Key varying = 0;
  forEachRun<Threads, Loads>(keys, n, [&](const Key* run, int length, Index) {
#pragma unroll
    for (int i = 0; i < length; i++) {
      varying |= order.rank(run[i]) ^ first;
      atomicAdd(&counters[bucketOf(order.rank(run[i]))], 1);
    }
  });
  const bool outliers = __syncthreads_or(bitLength(varying) > topBit);  // the counts are final
  for (int i = threadIdx.x; i < buckets; i += Threads) {
    if (counters[i] != 0) atomicAdd(&totals[i], counters[i]);
  }
  if (outliers && threadIdx.x == 0) atomicOr(&plan->outliers, 1);

  // 3. The last block to get here makes the plan.
  __threadfence();  // whoever sees this block finished must see its counts
  __syncthreads();
  bool isLast = false;
  if (threadIdx.x == 0) {
    __threadfence();
    isLast = atomicAdd(&plan->finishedBlocks, 1) == gridDim.x - 1;
    __threadfence();  // the counts must not be read before that
  }
  if (!__syncthreads_or(isLast) || plan->outliers) return;
  planGroups<Threads>(plan, groups, digitCounts, totals, counters, n, bits, topBit, capacity);
}
