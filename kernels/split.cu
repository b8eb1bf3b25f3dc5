// A stable split: a b c d with flags 0 7 0 1 becomes b d a c.
//
// No unflagged element can be placed until all flags are counted. So packFlags counts them, and keeps one bit of
// each to spare a second reading. A scan of its counts follows, and then splitTiles moves the elements.
// In both kernels a warp works alone, on a tile of 32 rows of 32 elements.
#include "operators.cuh"
#include "pack.cuh"
#include "warp.cuh"

constexpr int kTile = kLanes * kLanes;

// Writes a word of bits for each row, and the number of set flags for each tile.
template <class Flag>
__global__ void packFlags(unsigned* rowBits, Index* counts, const Flag* flags, Index n) {
  constexpr int kItems = Pack<Flag>::kItems, kLoads = kLanes / kItems, kLanesPerRow = kLanes / kItems;
  const Index tile = globalThread() / kLanes;
  if (tile * kTile >= n) return;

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
