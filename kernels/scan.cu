// A scan that reads and writes each element once. With Add, 3 1 4 1 becomes 3 4 8 9, or 0 3 4 8 if exclusive.
//
// A block takes a tile, a warp takes Rows consecutive rows of it, and a row is one pack for each lane.
// A backward scan is the same with packs, and the items in them, taken from the far end.
#include "operators.cuh"
#include "pack.cuh"
#include "prefetch.cuh"
#include "tile_prefix.cuh"

template <class T, class Op, bool Backward, int Threads, int Rows>
__global__ __launch_bounds__(Threads, 1024 / Threads) void scan(T* out, const T* in, Index n, bool exclusive,
                                                                Node<T>* tree, int tilesAhead) {
  constexpr int kItems = Pack<T>::kItems, kWarps = Threads / kLanes, kTilePacks = Threads * Rows;
  const Index packs = (n + kItems - 1) / kItems;
  const Index tileStart = Index(blockIdx.x) * kTilePacks;
  const Index first = tileStart + warpIndex() * kLanes * Rows + laneIndex();
  const auto packOf = [&](int row) { return Backward ? packs - 1 - first - row * kLanes : first + row * kLanes; };
  const auto itemOf = [](int i) { return Backward ? kItems - 1 - i : i; };
  const bool inside = tileStart + kTilePacks <= packs;
  const Index tileEnd = Backward ? packs - tileStart : tileStart + kTilePacks;

  // 1. Load the tile. All loads are issued before the first is needed.
  Pack<T> rows[Rows];
  if (inside && wholePacks(in, tileEnd, n)) {
#pragma unroll
    for (int row = 0; row < Rows; row++) rows[row] = loadPack(in, packOf(row));
  } else {
#pragma unroll
    for (int row = 0; row < Rows; row++) rows[row] = loadGuarded(in, packOf(row), n, Op::identity());
  }

  // While blocks wait for each other in step 3 they load nothing. Fetching for a later block keeps the memory busy.
  const Index laterEnd = tileEnd + Index(Backward ? -tilesAhead : tilesAhead) * kTilePacks;
  prefetchTile<Threads, kTilePacks * kItems>(in, (laterEnd - kTilePacks) * kItems, n);

  // 2. Find what comes before each pack within its warp.
  T beforePack[Rows], warpTotal = Op::identity();
#pragma unroll
  for (int row = 0; row < Rows; row++) {
    T packTotal = rows[row].items[itemOf(0)];
#pragma unroll
    for (int i = 1; i < kItems; i++) packTotal = Op::apply(packTotal, rows[row].items[itemOf(i)]);
    const Scanned<T> lanes = warpScan<Op>(packTotal);
    beforePack[row] = Op::apply(warpTotal, lanes.before);
    warpTotal = Op::apply(warpTotal, lanes.total);
  }

  // 3. The first warp turns each warp's total into what comes before that warp in the whole array.
  __shared__ T perWarp[kWarps];
  if (laneIndex() == 0) perWarp[warpIndex()] = warpTotal;
  __syncthreads();  // the first warp reads the others' totals
  if (warpIndex() == 0) {
    const Scanned<T> warps = warpScan<Op>(laneIndex() < kWarps ? perWarp[laneIndex()] : Op::identity());
    const T beforeTile = tilePrefix<Op>(tree, warps.total);
    if (laneIndex() < kWarps) perWarp[laneIndex()] = Op::apply(beforeTile, warps.before);
  }
  __syncthreads();  // the others read what the first warp wrote
  const T beforeWarp = perWarp[warpIndex()];

  // 4. Finish each pack and store it.
#pragma unroll
  for (int row = 0; row < Rows; row++) {
    T running = Op::apply(beforeWarp, beforePack[row]);
#pragma unroll
    for (int i = 0; i < kItems; i++) {
      T& item = rows[row].items[itemOf(i)];
      const T next = Op::apply(running, item);
      item = exclusive ? running : next;
      running = next;
    }
  }
  if (inside && wholePacks(out, tileEnd, n)) {
#pragma unroll
    for (int row = 0; row < Rows; row++) storePack(out, packOf(row), rows[row]);
  } else {
#pragma unroll
    for (int row = 0; row < Rows; row++) storeGuarded(out, packOf(row), n, rows[row]);
  }
}
