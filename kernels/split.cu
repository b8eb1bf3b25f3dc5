// A stable split: a b c d with flags 0 7 0 1 becomes b d a c.
//
// No unflagged element can be placed until all flags are counted. So packFlags counts them, and keeps one bit of
// each to spare a second reading. A scan of its counts follows, and then splitTiles moves the elements.
// In both kernels a warp works alone, on a tile of 32 rows of 32 elements.
#include "flag_rows.cuh"
#include "operators.cuh"

// Writes a word of bits for each row, and the number of set flags for each tile.
template <class Flag>
__global__ void packFlags(unsigned* rowBits, Index* counts, const Flag* flags, Index n) {
  const Index tile = globalThread() / kLanes;
  if (tile * kTile >= n) return;

  const unsigned ownRow = loadFlagRows(flags, tile, n);
  rowBits[globalThread()] = ownRow;
  const unsigned count = warpScan<Add<unsigned>>(unsigned(__popc(ownRow))).total;
  if (laneIndex() == 0) counts[tile] = count;
}

// setThrough[t] is the number of set flags in tiles 0 to t. With no input, the elements are their own positions.
template <class Word, int Threads>
__global__ __launch_bounds__(Threads) void splitTiles(Word* out, const Word* in, Index n, const unsigned* rowBits,
                                                      const Index* setThrough) {
  const Index tile = globalThread() / kLanes, tileStart = tile * kTile;
  if (tileStart >= n) return;
  const int length = int(min(n - tileStart, Index(kTile)));

  // 1. Load the tile, and find where its two parts go.
  Word items[kLanes];
#pragma unroll
  for (int row = 0; row < kLanes; row++) {
    const int at = row * kLanes + laneIndex();
    items[row] = in && at < length ? in[tileStart + at] : Word(tileStart + at);
  }
  const unsigned ownRow = rowBits[globalThread()];
  const Index setBefore = tile == 0 ? 0 : setThrough[tile - 1];
  const int setHere = int(setThrough[tile] - setBefore);
  Word* const setOut = out + setBefore;
  Word* const unsetOut = out + setThrough[(n - 1) / kTile] + (tileStart - setBefore);

  // 2. Split the tile in shared memory, so that the stores to each part are contiguous.
  __shared__ Word staging[Threads / kLanes][kTile];
  Word* const staged = staging[warpIndex()];
  int setAbove = 0;
#pragma unroll
  for (int row = 0; row < kLanes; row++) {
    const unsigned bits = fromLane(ownRow, row);
    const int at = row * kLanes + laneIndex(), setEarlier = setAbove + __popc(bits & lanesBelow());
    staged[bits >> laneIndex() & 1 ? setEarlier : setHere + at - setEarlier] = items[row];
    setAbove += __popc(bits);
  }
  __syncwarp();  // lanes read what other lanes staged

  // 3. Store it. Places past the end of the array count as unflagged, so they come last.
#pragma unroll
  for (int row = 0; row < kLanes; row++) {
    const int at = row * kLanes + laneIndex();
    if (at < length) *(at < setHere ? setOut + at : unsetOut + (at - setHere)) = staged[at];
  }
}
