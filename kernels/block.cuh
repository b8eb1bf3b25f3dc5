// Steps that all threads of a block take together. Every thread must call them.
#pragma once

#include "warp.cuh"

// Returns the values of all threads combined, in a fixed order, to the first warp. `perWarp` is shared memory,
// which the first warp may still be reading when the others return.
template <class Op, class T, int Warps>
__device__ T blockReduce(T value, T (&perWarp)[Warps]) {
  value = warpScan<Op>(value).total;
  if (laneIndex() == 0) perWarp[warpIndex()] = value;
  __syncthreads();  // the first warp reads the others' totals
  if (warpIndex() != 0) return value;
  return warpScan<Op>(laneIndex() < Warps ? perWarp[laneIndex()] : Op::identity()).total;
}
