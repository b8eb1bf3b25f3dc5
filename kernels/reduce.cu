// Combines all elements in one launch. With Add, 3 1 4 1 gives 9.
//
// The blocks take turns at the tiles, and the last to finish combines the totals of all. The order depends only on
// n and the number of blocks, so floats give the same bits on every run, at any alignment.
#include "block.cuh"
#include "operators.cuh"
#include "pack.cuh"

template <class Op, int Count, class T>
__device__ T combinePairwise(const T* values) {
  if constexpr (Count == 1) {
    return values[0];
  } else {
    return Op::apply(combinePairwise<Op, Count / 2>(values),
                     combinePairwise<Op, Count - Count / 2>(values + Count / 2));
  }
}

// A running launch has one of these to itself, to count its finished blocks. The count wraps around to 0 with the
// last block, so nothing needs clearing between launches.
__device__ unsigned finished[64];

// `totals` has room for a value from each block, and the result takes the place of the first.
template <class T, class Op, int Threads, int Rows, int BlocksPerProcessor>
__global__ __launch_bounds__(Threads, BlocksPerProcessor) void reduce(T* totals, const T* in, Index n, int counter) {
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

  // 2. Hand in the block's total.
  __shared__ T perWarp[Threads / kLanes];
  __shared__ bool isLast;
  const T ofBlock = blockReduce<Op>(own, perWarp);
  if (threadIdx.x == 0) totals[blockIdx.x] = ofBlock;
  if (gridDim.x == 1) return;
  if (threadIdx.x == 0) {
    __threadfence();  // whoever sees the count must see the total
    isLast = atomicInc(&finished[counter], gridDim.x - 1) == gridDim.x - 1;
    __threadfence();  // the totals must not be read before the count
  }
  __syncthreads();  // the others read isLast, and will write perWarp again
  if (!isLast) return;

  // 3. The last block combines the totals.
  T ofBlocks = Op::identity();
  for (unsigned block = threadIdx.x; block < gridDim.x; block += Threads) ofBlocks = Op::apply(ofBlocks, totals[block]);
  const T total = blockReduce<Op>(ofBlocks, perWarp);
  if (threadIdx.x == 0) totals[0] = total;
}
