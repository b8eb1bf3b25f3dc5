// The part of an array that one block scans.
//
// A warp takes Rows consecutive rows of the tile, and a row is one pack for each lane.
// A backward scan is the same with packs, and the items in them, taken from the far end.
#pragma once

#include "pack.cuh"
#include "prefetch.cuh"
#include "warp.cuh"

template <class T, bool Backward, int Threads, int Rows>
struct ScanTile {
  static constexpr int kItems = Pack<T>::kItems, kRows = Rows, kPacks = Threads * Rows;
  static constexpr bool kBackward = Backward;
  const Index n;
  const int tilesAhead;
  const Index packs = (n + kItems - 1) / kItems;
  const Index start = Index(blockIdx.x) * kPacks;  // in the order of the scan
  const Index first = start + warpIndex() * kLanes * Rows + laneIndex();
  const Index end = Backward ? packs - start : start + kPacks;  // in the order of memory

  // Where this thread's pack of a row lies in the array, and where in a pack the scan's i-th item lies.
  __device__ Index packOf(int row) const { return Backward ? packs - 1 - first - row * kLanes : first + row * kLanes; }
  static __device__ int itemOf(int i) { return Backward ? kItems - 1 - i : i; }

  // Reports whether the tile lies inside the array, and `data` is aligned for whole packs.
  __device__ bool isWhole(const void* data) const {
    return start + kPacks <= packs && isAligned(data) && end * kItems <= n;
  }

  // While blocks wait for each other they load nothing. Fetching for a later block keeps the memory busy.
  template <class Element>
  __device__ void prefetchAhead(const Element* data) const {
    const Index laterEnd = end + Index(Backward ? -tilesAhead : tilesAhead) * kPacks;
    prefetchTile<Threads, kPacks * kItems>(data, (laterEnd - kPacks) * kItems, n);
  }
};
