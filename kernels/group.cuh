// A group is a piece of a sort's input that one block sorts in its shared memory.
#pragma once

#include "digit_places.cuh"
#include "sort_values.cuh"

template <class Key, class Value, int Threads, int Rows, int BinBits>
struct alignas(16) GroupStorage {
  static constexpr int kThreads = Threads, kWarps = Threads / kLanes, kRows = Rows, kCapacity = Threads * Rows;
  static constexpr int kBinBits = BinBits, kBins = 1 << BinBits;
  // The keys that a lane settles: an even number, so many that all lanes but the outer two cover a warp's rows.
  static constexpr int kOwnLanes = kLanes - 2;
  static constexpr int kRun = Rows < 12 ? 12 : (Rows * kLanes + 2 * kOwnLanes - 1) / (2 * kOwnLanes) * 2;
  static_assert(kRun < kLanes - 1, "a count of up to kRun + 1 is kept as a bit of a word");

  Key keys[kCapacity + kLanes];  // with room to pad the last run
  // Values stay in the order of the input. Each key takes along its position there, which also breaks ties.
  Value values[roomForValues<Value>(kCapacity)];
  unsigned short origins[roomForValues<Value>(kCapacity + kLanes)];
  union {
    unsigned bins[kBins + kLanes];  // for fillBins
    WarpPlaces places[kWarps];      // for sortByDigits
  };
  unsigned long long bitsPerWarp[kWarps];
  unsigned countPerWarp[kWarps];
};

template <class Key, class Value>
struct Group {
  Key* keysOut;
  const Key* keysIn;
  Value* valuesOut;
  int length;
};

// Writes a group that lies sorted in shared memory. keyOf gives the key for what stands there.
template <class Key, class Value, class Storage, class KeyOf>
__device__ void storeGroup(const Group<Key, Value>& group, const Storage& shared, KeyOf keyOf) {
  const int left = group.length - threadIdx.x;
#pragma unroll
  for (int row = 0; row < Storage::kCapacity; row += Storage::kThreads) {
    if (row >= left) continue;
    (group.keysOut + threadIdx.x)[row] = keyOf(shared.keys[row + threadIdx.x]);
    if constexpr (kHasValues<Value>)
      (group.valuesOut + threadIdx.x)[row] = shared.values[shared.origins[row + threadIdx.x]];
  }
}
