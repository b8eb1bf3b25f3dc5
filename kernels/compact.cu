// Keeps the flagged elements, in one pass: a b c d with flags 0 7 0 1 becomes b d, or d b if backward.
//
// A warp takes a tile of 32 rows of 32 elements. Flags alone decide where a tile's elements go, so the elements are
// still on their way while blocks exchange their counts. Going backward, tiles are taken from the far end.
#include "flag_rows.cuh"
#include "operators.cuh"
#include "prefetch.cuh"
#include "tile_prefix.cuh"

// With no input, the elements are their own positions. Count holds any number up to n.
template <class Word, class Flag, class Count, int Threads, int BlocksPerProcessor>
__global__ __launch_bounds__(Threads, BlocksPerProcessor) void compact(Word* out, const Word* in, const Flag* flags,
                                                                       Index n, bool backward, Index* numKept,
                                                                       Node<Count>* tree, Epoch epoch,
                                                                       int blocksAhead) {
  constexpr int kWarps = Threads / kLanes, kBlockLength = kWarps * kTile;
  const Index block = backward ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  const Index tile = block * kWarps + (backward ? kWarps - 1 - warpIndex() : warpIndex());

  // 1. Count the tile's flags. While blocks wait in step 3, fetching for a later block keeps the memory busy.
  const Index laterStart = (block + (backward ? -blocksAhead : blocksAhead)) * kBlockLength;
  prefetchTile<Threads, kBlockLength>(flags, laterStart, n);
  const unsigned ownRow = loadFlagRows(flags, tile, n);
  const Scanned<unsigned> rows = warpScan<Add<unsigned>>(unsigned(__popc(ownRow)));
  const int kept = rows.total;

  // 2. Start loading the flagged elements. Where they are few, most of the input is never read.
  Word items[kLanes];
  const Index first = tile * kTile + laneIndex();
  const unsigned ownColumn = transposeBits(ownRow);
  if (in) {
#pragma unroll
    for (int row = 0; row < kLanes; row++) items[row] = ownColumn >> row & 1 ? in[first + row * kLanes] : Word(0);
    if (kept >= kTile / 16) prefetchTile<Threads, kBlockLength>(in, laterStart, n);
  } else {
#pragma unroll
    for (int row = 0; row < kLanes; row++) items[row] = Word(first + row * kLanes);
  }

  // 3. The first warp turns each warp's count into the number kept before that warp in the whole array.
  __shared__ Count perWarp[kWarps];
  if (laneIndex() == 0) perWarp[warpIndex()] = kept;
  __syncthreads();  // the first warp reads the others' counts
  if (warpIndex() == 0) {
    const Scanned<Count> warps = warpScan<Add<Count>>(laneIndex() < kWarps ? perWarp[laneIndex()] : Count(0));
    const Count beforeBlock = tilePrefix<Add<Count>>(tree, epoch, warps.total);
    if (laneIndex() < kWarps) perWarp[laneIndex()] = beforeBlock + warps.before;
    if (laneIndex() == 0 && blockIdx.x == gridDim.x - 1) *numKept = beforeBlock + warps.total;
  }

  // 4. Meanwhile the others close the gaps in shared memory, so that their stores are whole rows.
  // Unflagged places go behind the rest, which is quicker than a branch around them.
  __syncwarp();  // without it the compiler checks that the lanes are together before each vote
  __shared__ Word staging[kWarps][kTile];
  Word* const staged = staging[warpIndex()];
  int keptAbove = 0;
#pragma unroll
  for (int row = 0; row < kLanes; row++) {
    const bool flagged = ownColumn >> row & 1;
    const unsigned bits = __ballot_sync(kAllLanes, flagged);
    const int keptEarlier = keptAbove + __popc(bits & lanesBelow());
    staged[flagged ? keptEarlier : kept + row * kLanes + laneIndex() - keptEarlier] = items[row];
    keptAbove += __popc(bits);
  }
  __syncthreads();  // the others read what the first warp wrote, and lanes what other lanes staged

  // 5. Store them.
  Word* const tileOut = out + perWarp[warpIndex()];
#pragma unroll 4
  for (int at = laneIndex(); at < kept; at += kLanes) tileOut[at] = staged[backward ? kept - 1 - at : at];
}
