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

  // Any thread may add a run, once `count` is 0.
  __device__ void add(Count start, int place, int length) {
    if (length == 0) return;
    int room = kWidth - start % kAlign;
    Piece* piece = pieces + atomicAdd(&count, (length - room + 2 * kWidth - 1) / kWidth);
#pragma unroll 1
    for (; length > 0; start += room, place += room, length -= room, room = kWidth) {
      *piece++ = {start, unsigned(place << 16 | min(length, room))};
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
          if (unsigned(offset + row) >= length) continue;
          (keysOut + at)[row] = (keys + place)[row];
          if constexpr (kHasValues<Value>) (valuesOut + at)[row] = (values + place)[row];
        }
      }
    }
  }
};
