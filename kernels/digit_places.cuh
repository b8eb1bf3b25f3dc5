// Gives each key of a block its place in the order of one digit.
//
// Each warp has a table with a word for each digit. It first counts its keys there. Then the counts become the places
// where the warp's keys start, and the keys take those row by row. A row is one key for each lane.
#pragma once

#include "key_order.cuh"
#include "operators.cuh"
#include "warp.cuh"

using WarpPlaces = unsigned[kDigits];

__device__ inline void clearPlaces(WarpPlaces& places) {
#pragma unroll
  for (int i = 0; i < kDigits; i += kLanes) places[i + laneIndex()] = 0;
  __syncwarp();  // lanes add to counters that other lanes cleared
}

// Thread d < kDigits gets the block's count of digit d, and the others get 0.
template <int Warps>
__device__ unsigned countOfOwnDigit(const WarpPlaces* places) {
  unsigned count = 0;
  if (threadIdx.x < kDigits) {
#pragma unroll
    for (int warp = 0; warp < Warps; warp++) count += places[warp][threadIdx.x];
  }
  return count;
}

// Thread d < kDigits passes a count and gets the sum of the counts of lower digits. The whole block must call it.
template <class Count>
__device__ Count sumOfLowerDigits(Count count, Count* warpTotals) {
  const Scanned<Count> lanes = warpScan<Add<Count>>(count);
  if (threadIdx.x < kDigits && laneIndex() == 0) warpTotals[warpIndex()] = lanes.total;
  __syncthreads();  // each warp reads the totals of the warps below it
  Count sum = lanes.before;
#pragma unroll
  for (int warp = 0; warp < kDigits / kLanes - 1; warp++) sum += warp < warpIndex() ? warpTotals[warp] : 0;
  return sum;
}

// Thread d < kDigits passes the place of the block's first key with digit d, and turns that digit's counts into places.
template <int Warps>
__device__ void startPlaces(WarpPlaces* places, unsigned place) {
  if (threadIdx.x >= kDigits) return;
#pragma unroll
  for (int warp = 0; warp < Warps; warp++) {
    const unsigned count = places[warp][threadIdx.x];
    places[warp][threadIdx.x] = place;
    place += count;
  }
}

// The lanes that share a digit take consecutive places, in their own order.
__device__ inline unsigned takePlace(WarpPlaces& places, unsigned digit) {
  const unsigned peers = matchByte(digit);
  const unsigned place = places[digit] + __popc(peers & lanesBelow());
  __syncwarp();  // all peers have read the place before the highest of them moves it on
  if (peers >> laneIndex() == 1) places[digit] = place + 1;
  __syncwarp();  // the next row reads it
  return place;
}
