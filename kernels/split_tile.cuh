// One warp's share of a split: a tile of 32 rows of 32 elements, of which each lane holds a column.
#pragma once

#include "flag_rows.cuh"

template <class Word>
struct SplitTile {
  Index start;
  int length;  // 0 or less past the end of the array
  Word items[kLanes];

  // With no input, the elements are their own positions.
  __device__ SplitTile(const Word* in, Index tile, Index n)
      : start(tile * kTile), length(int(min(n - start, Index(kTile)))) {
#pragma unroll
    for (int row = 0; row < kLanes; row++) {
      const int at = row * kLanes + laneIndex();
      items[row] = in && at < length ? in[start + at] : Word(start + at);
    }
  }

  // Splits the tile in shared memory, so that the stores to each part are contiguous. Lane r has the flags of row r.
  // Places past the end of the array count as unflagged, so they come last.
  __device__ void stage(Word* staged, unsigned ownRow, int setHere) const {
    int setAbove = 0;
#pragma unroll
    for (int row = 0; row < kLanes; row++) {
      const unsigned bits = fromLane(ownRow, row);
      const int at = row * kLanes + laneIndex(), setEarlier = setAbove + __popc(bits & lanesBelow());
      staged[bits >> laneIndex() & 1 ? setEarlier : setHere + at - setEarlier] = items[row];
      setAbove += __popc(bits);
    }
    __syncwarp();  // lanes will read what other lanes staged
  }

  // Stores both parts, given the number of set flags in earlier tiles, in this one, and in the whole array.
  __device__ void store(Word* out, const Word* staged, Index setBefore, int setHere, Index setInAll) const {
    Word* const setOut = out + setBefore;
    Word* const unsetOut = out + setInAll + (start - setBefore);
#pragma unroll
    for (int row = 0; row < kLanes; row++) {
      const int at = row * kLanes + laneIndex();
      if (at < length) *(at < setHere ? setOut + at : unsetOut + (at - setHere)) = staged[at];
    }
  }
};
