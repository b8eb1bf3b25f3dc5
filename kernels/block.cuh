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

// Returns the values of the lower threads, combined. All warps may still be reading `perWarp` when it returns.
template <class Op, class T, int Warps>
__device__ T blockScan(T value, T (&perWarp)[Warps]) {
  const Scanned<T> lanes = warpScan<Op>(value);
  if (laneIndex() == 0) perWarp[warpIndex()] = lanes.total;
  __syncthreads();  // each warp reads the totals of the warps below it
  const T warps = warpScan<Op>(laneIndex() < warpIndex() ? perWarp[laneIndex()] : Op::identity()).total;
  return Op::apply(warps, lanes.before);
}

// Returns the bits that are set in any thread's value, to all threads. They may still be reading `perWarp`.
template <class T, class Word, int Warps>
__device__ T blockOr(T value, Word (&perWarp)[Warps]) {
  value = warpOr(value);
  if (laneIndex() == 0) perWarp[warpIndex()] = value;
  __syncthreads();  // each warp reads the others' bits
  return warpOr(T(perWarp[laneIndex() % Warps]));
}
