// Stores a tile that is sorted by one digit. Each digit's keys are a run, which goes to its own place in the output.
//
// A store that covers only part of a cache line costs the cache as much as a whole one. So runs are cut into pieces
// where the output's lines begin, and a warp stores a piece at a time. That also spreads a long run over all warps.
#pragma once

#include "key_order.cuh"
#include "sort_values.cuh"
#include "warp.cuh"

template <class Count, int Tile>
struct TilePieces {
  // A piece has room for an average run, wherever that starts.
  static constexpr int kRows = Tile / kDigits / kLanes + 1, kWidth = kRows * kLanes, kAlign = kRows >= 3 ? kLanes : 8;

  struct alignas(2 * sizeof(Count)) Piece {
    Count start;              // in the output
    unsigned placeAndLength;  // in the tile, 16 bits each
  };
  // A run adds less than two pieces to those that it fills.
  Piece pieces[2 * kDigits + Tile / kWidth];
  unsigned count;

  // Each lane of a warp adds a run, once `count` has been set to 0.
  __device__ void add(Count start, int place, int length) {
    constexpr int kFew = 8;  // a lane lists this many pieces itself, and has the warp's help with more
    const int own = length == 0 ? 0 : (int(start % kAlign) + length + kWidth - 1) / kWidth;
    const unsigned first = atomicAdd(&count, own);
    if (own <= kFew) list(first, own, start, place, length, 0, 1);
    for (unsigned lanes = __ballot_sync(kAllLanes, own > kFew); lanes != 0; lanes &= lanes - 1) {
      const int lane = __ffs(lanes) - 1;
      list(fromLane(first, lane), fromLane(own, lane), fromLane(start, lane), fromLane(place, lane),
           fromLane(length, lane), laneIndex(), kLanes);
    }
  }

  // Lists pieces `from`, `from` + `step` and so on, of the `total` that a run has.
  __device__ void list(unsigned first, int total, Count start, int place, int length, int from, int step) {
    const int lead = start % kAlign;
#pragma unroll 1
    for (int i = from; i < total; i += step) {
      const int begin = max(i * kWidth - lead, 0), end = min((i + 1) * kWidth - lead, length);
      pieces[first + i] = {start + begin, unsigned((place + begin) << 16 | (end - begin))};
    }
  }

  template <int Warps, class Key, class Value>
  __device__ void store(Key* keysOut, const Key* keys, Value* valuesOut, const Value* values) const {
    constexpr int kBatch = 2;  // pieces whose loads are under way at once
#pragma unroll 1
    for (unsigned first = warpIndex() * kBatch; first < count; first += Warps * kBatch) {
      Piece batch[kBatch];
#pragma unroll
      for (int i = 0; i < kBatch; i++) batch[i] = pieces[min(first + i, count - 1)];  // the last may be stored twice
#pragma unroll
      for (const Piece& piece : batch) {
        const int offset = laneIndex() - int(piece.start % kAlign), place = int(piece.placeAndLength >> 16) + offset;
        const unsigned length = piece.placeAndLength & 0xffff;
        const Count at = piece.start + offset;
#pragma unroll
        for (int row = 0; row < kWidth; row += kLanes) {
          if (unsigned(offset + row) >= length) continue;  // a lane before the start wraps around
          (keysOut + at)[row] = (keys + place)[row];
          if constexpr (kHasValues<Value>) (valuesOut + at)[row] = (values + place)[row];
        }
      }
    }
  }
};
