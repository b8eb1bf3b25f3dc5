// Combines all elements in one launch. With Add, 3 1 4 1 gives 9.
//
// The blocks take turns at the tiles, and the last block combines the totals of all. The order depends only on
// n and the number of blocks, so floats give the same bits on every run, at any alignment.
#include "block.cuh"
#include "operators.cuh"
#include "pack.cuh"
#include "tile_node.cuh"

template <class Op, int Count, class T>
__device__ T combinePairwise(const T* values) {
  if constexpr (Count == 1) {
    return values[0];
  } else {
    return Op::apply(combinePairwise<Op, Count / 2>(values),
                     combinePairwise<Op, Count - Count / 2>(values + Count / 2));
  }
}

// `totals` has a node for each block.
template <class T, class Op, int Threads, int Rows, int BlocksPerProcessor>
__global__ __launch_bounds__(Threads, BlocksPerProcessor) void reduce(T* result, const T* in, Index n, Node<T>* totals,
                                                                      Epoch epoch) {
  constexpr int kItems = Pack<T>::kItems, kTilePacks = Threads * Rows;

  // 1. Each thread combines its packs of each of the block's tiles. All loads of a tile are issued before one is
  // needed.
  T own = Op::identity();
  for (Index start = Index(blockIdx.x) * kTilePacks; start * kItems < n; start += Index(gridDim.x) * kTilePacks) {
    const Index first = start + threadIdx.x;
    T ofRow[Rows];
    if (wholePacks(in, start + kTilePacks, n)) {
      Pack<T> rows[Rows];
#pragma unroll
      for (int row = 0; row < Rows; row++) rows[row] = loadPack(in, first + row * Threads);
#pragma unroll
      for (int row = 0; row < Rows; row++) ofRow[row] = combinePairwise<Op, kItems>(rows[row].items);
    } else {
#pragma unroll
      for (int row = 0; row < Rows; row++) {
        ofRow[row] = combinePairwise<Op, kItems>(loadGuarded(in, first + row * Threads, n, Op::identity()).items);
      }
    }
    own = Op::apply(own, combinePairwise<Op, Rows>(ofRow));
  }

  // 2. All blocks but the last hand in their totals, and are done.
  __shared__ T perWarp[Threads / kLanes];
  const T ofBlock = blockReduce<Op>(own, perWarp);
  if (blockIdx.x < gridDim.x - 1) {
    if (threadIdx.x == 0) totals[blockIdx.x].set(epoch, ofBlock);
    return;
  }

  // 3. The last block waits for those, and combines them with its own.
  __syncthreads();  // the first warp may still be reading perWarp
  T ofBlocks = Op::identity();
  for (unsigned block = threadIdx.x; block < blockIdx.x; block += Threads) {
    ofBlocks = Op::apply(ofBlocks, totals[block].await(epoch));
  }
  const T ofOthers = blockReduce<Op>(ofBlocks, perWarp);
  if (threadIdx.x == 0) *result = Op::apply(ofOthers, ofBlock);
}
