// Sorts any group, stably, with a pass through shared memory for each digit that varies, from the lowest up.
#pragma once

#include "group.cuh"

// Leaves the sorted keys in shared memory. Only the bits of a rank that are set in `varying` count.
template <class Key, bool IsFloat, class Value, class Storage>
__device__ void sortByDigits(const Group<Key, Value>& group, KeyOrder<Key, IsFloat> order, Key varying,
                             Storage& shared) {
  constexpr int kThreads = Storage::kThreads, kWarps = Storage::kWarps, kRows = Storage::kRows;
  WarpPlaces& places = shared.places[warpIndex()];

  // A warp takes consecutive rows. The last ones are padded with keys that stay at the end.
  const int rows = (group.length + kThreads - 1) / kThreads, first = warpIndex() * kLanes * rows + laneIndex();
#pragma unroll 4
  for (int at = threadIdx.x; at < rows * kThreads; at += kThreads) {
    shared.keys[at] = at < group.length ? group.keysIn[at] : order.last();
    if constexpr (kHasValues<Value>) shared.origins[at] = at;
  }
  __syncthreads();  // threads read keys that others loaded

  while (varying != 0) {
    const int shift = bitLength(Key(varying ^ (varying - 1))) - 1;  // of its lowest bit
    const unsigned mask = unsigned(varying >> shift) % kDigits;
    varying ^= Key(mask) << shift;
    const auto digitOf = [&](Key key) { return unsigned(order.rank(key) >> shift) & mask; };

    // 1. Take the keys into registers, and count their digits.
    Key keys[kRows] = {};  // or ptxas holds registers for the unused rows throughout the kernel
    unsigned short origins[kRows] = {};
    clearPlaces(places);
#pragma unroll
    for (int row = 0; row < kRows; row++) {
      if (row == rows) break;
      keys[row] = shared.keys[first + row * kLanes];
      if constexpr (kHasValues<Value>) origins[row] = shared.origins[first + row * kLanes];
      atomicAdd(&places[digitOf(keys[row])], 1);
    }
    __syncthreads();  // the counts are final, and the keys may be overwritten

    // 2. Put them back in the digit's order.
    startPlaces<kWarps>(shared.places, sumOfLowerDigits(countOfOwnDigit<kWarps>(shared.places), shared.countPerWarp));
    __syncthreads();  // warps read the places that the digits' threads wrote
#pragma unroll
    for (int row = 0; row < kRows; row++) {
      if (row == rows) break;
      const unsigned place = takePlace(places, digitOf(keys[row]));
      shared.keys[place] = keys[row];
      if constexpr (kHasValues<Value>) shared.origins[place] = origins[row];
    }
    __syncthreads();  // the pass is complete
  }
}
