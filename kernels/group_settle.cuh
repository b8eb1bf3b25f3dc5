// Finishes the sort of a group whose keys are in order but for short stretches, by odd-even transposition: neighbours
// are compared and swapped, in even pairs and odd pairs by turns. That sorts a stretch of m keys in m rounds.
//
// A lane holds a run of consecutive keys in registers. A warp's first and last lane hold copies of its neighbours'
// runs, so it sees the whole of every stretch that touches its own, if none is longer than a run.
#pragma once

#include "group.cuh"

template <class Key, bool HasOrigin>
struct Entry {
  Key rank;
  unsigned origin;

  __device__ bool operator<(const Entry& other) const {
    if constexpr (!HasOrigin) {
      return rank < other.rank;
    } else if constexpr (sizeof(Key) <= 4) {  // as one long number, which takes fewer instructions
      return ((rank + 0ull) << 32 | origin) < ((other.rank + 0ull) << 32 | other.origin);
    } else {
      return rank < other.rank || (rank == other.rank && origin < other.origin);
    }
  }

  __device__ Entry ofLane(int lane) const { return {fromLane(rank, lane), HasOrigin ? fromLane(origin, lane) : 0}; }
};

template <class Entry>
__device__ void putInOrder(Entry& low, Entry& high) {
  const Entry a = low, b = high;
  low = b < a ? b : a;
  high = b < a ? a : b;
}

// Shared memory holds the ranks, padded to a whole run with ones that stay last. No stretch is longer than `rounds`.
// The whole block must call it.
template <class Key, class Value, class Storage>
__device__ void settle(Storage& shared, int length, int rounds) {
  using Entry = Entry<Key, kHasValues<Value>>;
  constexpr int kRun = Storage::kRun, kOwnLanes = Storage::kOwnLanes;
  const int warpStart = warpIndex() * kOwnLanes * kRun, start = warpStart + (laneIndex() - 1) * kRun;
  const bool hasRun = 0 <= start && start < length;
  const bool hasLeft = laneIndex() > 0 && start > 0, hasRight = laneIndex() < kLanes - 1 && start + kRun < length;

  Entry run[kRun];
  const int from = hasRun ? start : 0;
#pragma unroll
  for (int i = 0; i < kRun; i++) run[i] = {shared.keys[from + i], kHasValues<Value> ? shared.origins[from + i] : 0u};
  if (__any_sync(kAllLanes, warpStart < length)) {  // the vote tells ptxas that the lanes agree
#pragma unroll 1
    for (int round = 0; round < rounds; round += 2) {
#pragma unroll
      for (int i = 0; i < kRun; i += 2) putInOrder(run[i], run[i + 1]);
      const Entry left = run[kRun - 1].ofLane(laneIndex() - 1), right = run[0].ofLane(laneIndex() + 1);
#pragma unroll
      for (int i = 1; i < kRun - 1; i += 2) putInOrder(run[i], run[i + 1]);
      if (hasLeft && run[0] < left) run[0] = left;
      if (hasRight && right < run[kRun - 1]) run[kRun - 1] = right;
    }
  }
  __syncthreads();  // the neighbours have taken their copies
  if (hasRun && 0 < laneIndex() && laneIndex() <= kOwnLanes) {
#pragma unroll
    for (int i = 0; i < kRun; i++) {
      shared.keys[start + i] = run[i].rank;
      if constexpr (kHasValues<Value>) shared.origins[start + i] = run[i].origin;
    }
  }
  __syncthreads();  // the group is sorted
}
