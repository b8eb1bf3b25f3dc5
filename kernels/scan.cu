// A scan that reads and writes each element once. With Add, 3 1 4 1 becomes 3 4 8 9, or 0 3 4 8 if exclusive.
//
// The layout makes it a plain scan, a segmented one or a scan of rows. A head is a segment's leftmost element, so it
// cuts a forward scan just before it and a backward scan just after it.
#include "operators.cuh"
#include "scan_layouts.cuh"
#include "tile_prefix.cuh"

template <class T, class Op, class Layout, bool Backward, int Threads, int Rows, int BlocksPerProcessor>
__global__ __launch_bounds__(Threads, BlocksPerProcessor) void scan(Layout layout, T* out, const T* in, Index n,
                                                                    bool exclusive, Node<T>* tree, Epoch epoch,
                                                                    int tilesAhead) {
  constexpr int kItems = Pack<T>::kItems, kWarps = Threads / kLanes;
  constexpr bool kSegmented = Layout::kSegmented;
  static_assert(!kSegmented || Rows * kItems <= 32, "a thread's marks must fit a word");
  const ScanTile<T, Backward, Threads, Rows> tile{n, tilesAhead};
  const auto isMarked = [&](unsigned bits, int row, int i) {
    return kSegmented && (bits & 1u << (row * kItems + tile.itemOf(i)));
  };

  // 1. Load the tile, and learn where its segments start.
  Pack<T> rows[Rows];
  const Marks marks = layout.load(tile, rows, in, Op::identity());

  // 2. Find what comes before each pack within its warp.
  T beforePack[Rows];
  unsigned cutBeforePack = 0;
  Run<T> ofWarp = {Op::identity(), false};
#pragma unroll
  for (int row = 0; row < Rows; row++) {
    Run<T> ofPack;
#pragma unroll
    for (int i = 0; i < kItems; i++) {
      const bool head = isMarked(marks.heads, row, i);
      const Run<T> ofItem = {Backward && head ? Op::identity() : rows[row].items[tile.itemOf(i)], head};
      ofPack = i == 0 ? ofItem : join<Op>(ofPack, ofItem);
    }
    const Scanned<Run<T>> lanes = warpScanRuns<Op, kSegmented>(ofPack);
    const Run<T> before = join<Op>(ofWarp, lanes.before);
    beforePack[row] = before.value;
    cutBeforePack |= unsigned(before.cut) << row;
    ofWarp = join<Op>(ofWarp, lanes.total);
  }

  // 3. The first warp turns each warp's total into what comes before that warp in the whole array.
  __shared__ T perWarp[kWarps];
  __shared__ bool cutInWarp[kWarps];
  if (laneIndex() == 0) {
    perWarp[warpIndex()] = ofWarp.value;
    if (kSegmented) cutInWarp[warpIndex()] = ofWarp.cut;
  }
  __syncthreads();  // the first warp reads the others' totals
  if (warpIndex() == 0) {
    const bool isWarp = laneIndex() < kWarps;
    const Scanned<Run<T>> warps = warpScanRuns<Op, kSegmented>(
        Run<T>{isWarp ? perWarp[laneIndex()] : Op::identity(), kSegmented && isWarp && cutInWarp[laneIndex()]});
    Run<T> beforeTile = {};
    if constexpr (kSegmented) {
      beforeTile.value = tilePrefix<Op>(tree, epoch, warps.total, !Backward && fromLane(marks.heads, 0) & 1);
    } else {
      beforeTile.value = tilePrefix<Op>(tree, epoch, warps.total.value);
    }
    if (isWarp) perWarp[laneIndex()] = join<Op>(beforeTile, warps.before).value;
  }
  __syncthreads();  // the others read what the first warp wrote
  const T beforeWarp = perWarp[warpIndex()];

  // 4. Finish each pack and store it. Even after a cut a result starts from the identity, which turns -0 sums into 0.
#pragma unroll
  for (int row = 0; row < Rows; row++) {
    T running = Op::apply(cutBeforePack >> row & 1 ? Op::identity() : beforeWarp, beforePack[row]);
#pragma unroll
    for (int i = 0; i < kItems; i++) {
      const bool head = isMarked(marks.heads, row, i);
      T& item = rows[row].items[tile.itemOf(i)];
      if (head && !Backward) running = Op::identity();
      const T next = Op::apply(running, item);
      if (!isMarked(marks.gaps, row, i)) item = exclusive ? running : next;
      running = head && Backward ? Op::identity() : next;
    }
  }
  layout.store(tile, out, rows);
}
