// Turns flags into bits, for kernels in which a warp takes a tile of 32 rows of 32 elements.
#pragma once

#include "pack.cuh"
#include "warp.cuh"

constexpr int kTile = kLanes * kLanes;

// Gives lane r a bit for each flag in row r of the tile. Places past the end of the array count as unflagged.
template <class Flag>
__device__ unsigned loadFlagRows(const Flag* flags, Index tile, Index n) {
  constexpr int kItems = Pack<Flag>::kItems, kLoads = kLanes / kItems, kLanesPerRow = kLanes / kItems;
  const Index first = tile * kLanes * kLoads + laneIndex();
  Pack<Flag> packs[kLoads];
  if (wholePacks(flags, (tile + 1) * kLanes * kLoads, n)) {
#pragma unroll
    for (int load = 0; load < kLoads; load++) packs[load] = loadPack(flags, first + load * kLanes);
  } else {
#pragma unroll
    for (int load = 0; load < kLoads; load++) packs[load] = loadGuarded(flags, first + load * kLanes, n, Flag(0));
  }

  // A load covers kItems rows, each spread over neighbouring lanes. Lane r ends up with the bits of row r.
  unsigned ownRow = 0;
#pragma unroll
  for (int load = 0; load < kLoads; load++) {
    unsigned bits = 0;
#pragma unroll
    for (int i = 0; i < kItems; i++) bits |= unsigned(packs[load].items[i] != 0) << i;
    bits <<= laneIndex() % kLanesPerRow * kItems;
#pragma unroll
    for (int distance = 1; distance < kLanesPerRow; distance *= 2) bits |= __shfl_xor_sync(kAllLanes, bits, distance);
    const unsigned row = fromLane(bits, laneIndex() % kItems * kLanesPerRow);
    if (laneIndex() / kItems == load) ownRow = row;
  }
  return ownRow;
}

// Bit c of lane r becomes bit r of lane c. Each step swaps the off-diagonal quarters of ever smaller squares.
__device__ inline unsigned transposeBits(unsigned bits) {
#pragma unroll
  for (int half = kLanes / 2; half > 0; half /= 2) {
    const unsigned lowHalves = kAllLanes / ((1u << half) + 1), other = __shfl_xor_sync(kAllLanes, bits, half);
    bits = laneIndex() & half ? (bits & ~lowHalves) | (other >> half & lowHalves)
                              : (bits & lowHalves) | (other << half & ~lowHalves);
  }
  return bits;
}
