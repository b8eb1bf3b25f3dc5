// A stable split in one launch, for arrays so short that more launches would cost more than reading the flags twice.
//
// No unflagged element can be placed until all flags are counted, but a block may wait only for earlier blocks: a later
// one may not start until this one ends. So each part of the array gets two blocks. One in the first half of the grid
// counts its flags, and waits for nothing. One in the second half adds up all those counts, and moves its elements.
#include "operators.cuh"
#include "split_tile.cuh"
#include "tile_node.cuh"

// `counts` has a node for each part, which is a tile for each warp of a block. n is below 2^32.
template <class Word, class Flag, int Threads>
__global__ __launch_bounds__(Threads) void splitShort(Word* out, const Word* in, const Flag* flags, Index n,
                                                      Index* numSet, Node<unsigned>* counts, Epoch epoch) {
  using Sum = Add<unsigned>;
  constexpr int kWarps = Threads / kLanes;
  const unsigned parts = gridDim.x / 2;
  const bool moves = blockIdx.x >= parts;
  const unsigned part = moves ? blockIdx.x - parts : blockIdx.x;
  const Index index = Index(part) * kWarps + warpIndex();

  // 1. Both blocks count the flags of each tile. Only the one that moves the elements loads them.
  const SplitTile<Word> tile(moves ? in : nullptr, index, n);
  const unsigned ownRow = loadFlagRows(flags, index, n);
  const unsigned setHere = warpScan<Sum>(unsigned(__popc(ownRow))).total;
  __shared__ unsigned setInTile[kWarps];
  if (laneIndex() == 0) setInTile[warpIndex()] = setHere;
  __syncthreads();  // each warp reads the others' counts
  const Scanned<unsigned> tiles = warpScan<Sum>(laneIndex() < kWarps ? setInTile[laneIndex()] : 0u);

  // 2. The first block posts the part's count, and is done. The second sorts its tiles meanwhile.
  if (!moves) {
    if (threadIdx.x == 0) counts[part].set(epoch, tiles.total);
    return;
  }
  __shared__ Word staging[kWarps][kTile];
  tile.stage(staging[warpIndex()], ownRow, setHere);

  // 3. Add up the counts of the earlier parts, and of all. Each warp takes a share of them.
  unsigned before = 0, all = 0;
  for (unsigned other = threadIdx.x; other < parts; other += Threads) {
    const unsigned count = counts[other].await(epoch);
    before += other < part ? count : 0;
    all += count;
  }
  before = warpScan<Sum>(before).total;
  all = warpScan<Sum>(all).total;
  __shared__ unsigned shareOfBefore[kWarps], shareOfAll[kWarps];
  if (laneIndex() == 0) shareOfBefore[warpIndex()] = before, shareOfAll[warpIndex()] = all;
  __syncthreads();  // each warp reads the others' shares
  unsigned setBefore = fromLane(tiles.before, warpIndex()), setInAll = 0;
#pragma unroll
  for (int warp = 0; warp < kWarps; warp++) setBefore += shareOfBefore[warp], setInAll += shareOfAll[warp];

  // 4. Store the count and the tiles.
  if (part == 0 && threadIdx.x == 0) *numSet = setInAll;
  tile.store(out, staging[warpIndex()], setBefore, setHere, setInAll);
}
