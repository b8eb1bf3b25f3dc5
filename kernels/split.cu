// A stable split: a b c d with flags 0 7 0 1 becomes b d a c.
//
// No unflagged element can be placed until all flags are counted. So packFlags counts them, and keeps one bit of
// each to spare a second reading. A scan of its counts follows, and then splitTiles moves the elements.
// In both kernels a warp works alone, on a tile of 32 rows of 32 elements.
#include "operators.cuh"
#include "split_tile.cuh"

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

// setThrough[t] is the number of set flags in tiles 0 to t.
template <class Word, int Threads>
__global__ __launch_bounds__(Threads) void splitTiles(Word* out, const Word* in, Index n, const unsigned* rowBits,
                                                      const Index* setThrough, Index* numSet) {
  const Index index = globalThread() / kLanes;
  if (index * kTile >= n) return;

  const SplitTile<Word> tile(in, index, n);
  const unsigned ownRow = rowBits[globalThread()];
  const Index setBefore = index == 0 ? 0 : setThrough[index - 1], setInAll = setThrough[(n - 1) / kTile];
  const int setHere = int(setThrough[index] - setBefore);
  if (globalThread() == 0) *numSet = setInAll;

  __shared__ Word staging[Threads / kLanes][kTile];
  tile.stage(staging[warpIndex()], ownRow, setHere);
  tile.store(out, staging[warpIndex()], setBefore, setHere, setInAll);
}
