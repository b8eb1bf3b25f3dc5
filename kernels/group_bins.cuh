// Nearly sorts a group whose keys are spread out, in one counting pass however long they are.
//
// The keys' top bits put them in bins, of which there are about as many as keys. They land in a bin in any order,
// which leaves only short stretches to settle.
#pragma once

#include "block.cuh"
#include "group.cuh"
#include "pack.cuh"

// Turns counts into starts, and reports the largest count that this thread met. The whole block must call it.
template <int Threads, int Bins>
__device__ unsigned startBins(unsigned* bins, unsigned (&perWarp)[Threads / kLanes]) {
  constexpr int kItems = Pack<unsigned>::kItems, kPacks = Bins / Threads / kItems;
  Pack<unsigned> packs[kPacks];
  unsigned sum = 0, largest = 0;
#pragma unroll
  for (int i = 0; i < kPacks; i++) {
    packs[i] = loadPack(bins, threadIdx.x * kPacks + i);
#pragma unroll
    for (unsigned& item : packs[i].items) {
      const unsigned count = item;
      item = sum;
      sum += count;
      largest = max(largest, count);
    }
  }
  const unsigned before = blockScan<Add<unsigned>>(sum, perWarp);
#pragma unroll
  for (int i = 0; i < kPacks; i++) {
#pragma unroll
    for (unsigned& item : packs[i].items) item += before;
    storePack(bins, threadIdx.x * kPacks + i, packs[i]);
  }
  return largest;
}

constexpr int kNoBins = -1;

// Leaves the keys' ranks in shared memory, ready for `settle`, and returns the length of the longest unsorted stretch.
// Returns kNoBins if a bin is crowded, or if a rank does not tell its key. Either way it sets `varying` to the bits in
// which the ranks differ.
template <class Key, bool IsFloat, class Value, class Storage>
__device__ int fillBins(const Group<Key, Value>& group, KeyOrder<Key, IsFloat> order, bool wholeKeys, Storage& shared,
                        Key& varying) {
  constexpr int kThreads = Storage::kThreads, kRows = Storage::kRows, kBins = Storage::kBins;
  unsigned* const bins = shared.bins;
  const int left = group.length - threadIdx.x;

  // 1. Load the keys, and find their top bits. A row past the end repeats the first key.
  const Key firstKey = group.keysIn[0], firstRank = order.rank(firstKey);
  Key ranks[kRows];
#pragma unroll
  for (int row = 0; row < kRows; row++) {
    ranks[row] = row * kThreads < left ? (group.keysIn + threadIdx.x)[row * kThreads] : firstKey;
  }
#pragma unroll
  for (int i = 0; i < kBins / 4; i += kThreads) storePack(bins, i + threadIdx.x, {});
  if (threadIdx.x < kLanes) bins[kBins + threadIdx.x] = 0;
  bool ambiguous = false;
  varying = 0;
#pragma unroll
  for (Key& rank : ranks) {
    ambiguous |= !order.isOnlyKeyOfItsRank(rank);
    rank = order.rank(rank);
    varying |= rank ^ firstRank;
  }
  varying = blockOr(varying, shared.bitsPerWarp);  // its barrier also ends the clearing
  if (!wholeKeys) return kNoBins;
  const int shift = max(bitLength(varying) - Storage::kBinBits, 0);
  const auto binOf = [&](Key rank) { return bins + (unsigned(rank >> shift) & (kBins - 1)); };
  // Then the keys in a bin are all the same, and only values could tell them apart.
  const bool binsAreSorted = shift == 0 && !kHasValues<Value>;

  // An atomic under a condition costs a branch, so lanes past the end have a spare bin each, and rows go in batches.
  constexpr int kBatch = 3;
  const auto binOfRow = [&](int row) { return row * kThreads < left ? binOf(ranks[row]) : bins + kBins + laneIndex(); };

  // 2. Count the bins, and find where each starts.
#pragma unroll
  for (int batch = 0; batch < kRows; batch += kBatch) {
    if (batch * kThreads >= group.length) break;
#pragma unroll
    for (int row = batch; row < min(batch + kBatch, kRows); row++) atomicAdd(binOfRow(row), 1);
  }
  __syncthreads();  // the counts are final
  const unsigned largest = startBins<kThreads, kBins>(bins, shared.countPerWarp);
  // As a bit, a count needs only an OR to find the highest. That barrier also makes the starts final.
  constexpr unsigned kTooMany = Storage::kRun + 1;
  const unsigned own = ambiguous ? kTooMany : binsAreSorted ? 0 : min(largest, kTooMany);
  const int fullest = bitLength(blockOr(1u << own, shared.bitsPerWarp)) - 1;
  if (fullest == kTooMany) return kNoBins;

  // 3. Fill the bins.
#pragma unroll
  for (int batch = 0; batch < kRows; batch += kBatch) {
    if (batch * kThreads >= group.length) break;
    unsigned places[kRows];
#pragma unroll
    for (int row = batch; row < min(batch + kBatch, kRows); row++) places[row] = atomicAdd(binOfRow(row), 1);
#pragma unroll
    for (int row = batch; row < min(batch + kBatch, kRows); row++) {
      if (row * kThreads >= left) continue;
      shared.keys[places[row]] = ranks[row];
      if constexpr (kHasValues<Value>) shared.origins[places[row]] = row * kThreads + threadIdx.x;
    }
  }
  if (threadIdx.x < Storage::kRun) {
    shared.keys[group.length + threadIdx.x] = KeyOrder<Key, IsFloat>::kAllBits;
    if constexpr (kHasValues<Value>) shared.origins[group.length + threadIdx.x] = Storage::kCapacity;
  }
  __syncthreads();  // the bins are full
  return fullest;
}
