// Counts the digits for every pass of a radix sort in one reading of the keys, and finds which passes are needless.
#include "key_runs.cuh"
#include "sort_plan.cuh"
#include "warp.cuh"

// counts[pass * kDigits + digit] starts at 0. Passes cover bits beginBit to endBit - 1, a digit each.
template <class Key, bool IsFloat, class Count, int Threads, int Loads>
__global__ __launch_bounds__(Threads) void countDigits(Count* counts, SortPlan* plan, const Key* keys, Index n,
                                                       KeyOrder<Key, IsFloat> order, int beginBit, int endBit) {
  if (plan->groups > 0) return;

  // Lanes use different copies of a counter, in different banks, so that fewer of their atomics collide.
  constexpr int kPasses = sizeof(Key), kCopies = 32 / kPasses;
  __shared__ unsigned counters[kPasses * kDigits][kCopies];
  __shared__ unsigned liveDigits;
  for (int i = threadIdx.x; i < kPasses * kDigits * kCopies; i += Threads) counters[i / kCopies][i % kCopies] = 0;
  if (threadIdx.x == 0) liveDigits = 0;
  __syncthreads();  // all counters are clear before any is used

  const Key counted = bitRange<Key>(0, endBit - beginBit);
  const auto bitsOf = [&](Key key) { return Key(order.rank(key) >> beginBit & counted); };
  const auto digitOf = [](Key bits, int pass) { return unsigned(bits >> pass * kDigitBits) % kDigits; };
  const Key firstBits = bitsOf(keys[0]);

  // 1. Count. A thread also compares neighbours, until it meets two that are out of order.
  bool sorted = true;
  forEachRun<Threads, Loads>(keys, n, [&](const Key* run, int length, Index at) {
#pragma unroll
    for (int i = 0; i < length; i++) {
#pragma unroll
      for (int pass = 0; pass < kPasses; pass++) {
        atomicAdd(&counters[pass * kDigits + digitOf(bitsOf(run[i]), pass)][threadIdx.x % kCopies], 1);
      }
    }
    if (!sorted) return;
    Key previous = bitsOf(keys[max(at - 1, Index(0))]);
#pragma unroll
    for (int i = 0; i < length; i++) {
      sorted &= previous <= bitsOf(run[i]);
      previous = bitsOf(run[i]);
    }
  });
  sorted = __syncthreads_and(sorted);  // all keys are counted before the copies are added up

  // 2. Hand in the counts. A pass is live if it has met another digit than the first key's.
  unsigned live = 0;
  for (int i = threadIdx.x; i < kPasses * kDigits; i += Threads) {
    unsigned sum = 0;
#pragma unroll
    for (int copy = 0; copy < kCopies; copy++) sum += counters[i][(copy + i) % kCopies];
    if (sum == 0) continue;
    atomicAdd(&counts[i], Count(sum));
    live |= (i % kDigits != digitOf(firstBits, i / kDigits)) << i / kDigits;
  }
  live = warpOr(live);
  if (laneIndex() == 0) atomicOr(&liveDigits, live);
  __syncthreads();  // thread 0 reads what all warps found
  if (threadIdx.x != 0) return;
  atomicOr(&plan->liveDigits, liveDigits);
  if (!sorted) atomicOr(&plan->unsorted, 1);
}
