// Joins a sort's buckets into groups that fit a block, so that the passes need to order as few bits as possible.
//
// The buckets are the leaves of a binary tree. A node at depth d stands for the keys that agree in their top d bits.
// It is a group if it fits and its parent does not. With room for 4 keys, buckets of 1 2 3 3 give groups of 3, 3 and 3.
#pragma once

#include "block.cuh"
#include "operators.cuh"
#include "sort_plan.cuh"

// Leaves a gap after each 32 words, so that words a power of two apart lie in different banks.
__device__ inline int padded(int i) { return i + i / kLanes; }

// Sets starts[padded(i)] to the sum of the totals before i, up to and with i = buckets, a multiple of Threads.
template <int Threads>
__device__ void findStarts(unsigned* starts, const unsigned* totals, int buckets) {
  __shared__ unsigned perWarp[Threads / kLanes];
#pragma unroll 8
  for (int i = threadIdx.x; i < buckets; i += Threads) starts[padded(i)] = totals[i];
  __syncthreads();  // each thread now takes consecutive ones
  const int begin = threadIdx.x * (buckets / Threads), end = begin + buckets / Threads;
  unsigned sum = 0;
  for (int i = begin; i < end; i++) sum += starts[padded(i)];
  sum = blockScan<Add<unsigned>>(sum, perWarp);
  for (int i = begin; i < end; i++) {
    const unsigned total = starts[padded(i)];
    starts[padded(i)] = sum;
    sum += total;
  }
  if (end == buckets) starts[padded(end)] = sum;
  __syncthreads();  // any thread may read any start
}

// Lists the groups and fills in the plan and the two passes' digit counts, unless some bucket is too large.
// The whole block must call it. `starts` is shared memory.
template <int Threads>
__device__ void planGroups(SortPlan* plan, Span* groups, unsigned* digitCounts, const unsigned* totals,
                           unsigned* starts, int n, int bits, int topBit, int capacity) {
  static_assert(Threads % kDigits == 0, "a thread's nodes must share their low digit");
  __shared__ unsigned listed;
  if (threadIdx.x == 0) listed = 0;
  findStarts<Threads>(starts, totals, 1 << bits);
  const auto keysOf = [&](int node, int depth) {
    const unsigned start = starts[padded(node << (bits - depth))];
    return Span{start, starts[padded((node + 1) << (bits - depth))] - start};
  };

  // 1. Go down the tree until every node fits, from the depth at which an average one is about to.
  const int firstDepth = min(max(bitLength(unsigned(n / capacity)) - 1, 2), bits);
  int depth = firstDepth;
  for (;; depth++) {
    bool tooLarge = false;
    for (int node = threadIdx.x; node < 1 << depth; node += Threads) {
      const Span own = keysOf(node, depth);
      if (own.length > capacity) {
        tooLarge = true;
      } else if (own.length > 0 && (depth == firstDepth || keysOf(node / 2, depth - 1).length > capacity)) {
        groups[atomicAdd(&listed, 1)] = own;
      }
    }
    if (!__syncthreads_or(tooLarge)) break;
    if (depth == bits) return;
  }

  // 2. The passes take half of those bits each.
  const int lowBits = depth / 2, highBits = depth - lowBits;
  unsigned count = 0;
  for (int node = threadIdx.x; node < 1 << depth; node += Threads) count += keysOf(node, depth).length;
  atomicAdd(&digitCounts[threadIdx.x % (1 << lowBits)], count);
  if (threadIdx.x < 1 << highBits) digitCounts[kDigits + threadIdx.x] = keysOf(threadIdx.x, highBits).length;
  if (threadIdx.x == 0) {
    plan->groups = listed;
    plan->lowBit = topBit - depth;
    plan->bits = depth;
  }
}
