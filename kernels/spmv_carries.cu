// Finishes the rows that spmv.cu split between tiles. y has what the last of those tiles had of such a row, and
// `carries` has what each of the others had. The order of the additions depends on the matrix alone.
#include "block.cuh"
#include "operators.cuh"
#include "pack.cuh"

struct alignas(16) SplitRow {
  Index row;
  unsigned firstTile, carries;
};

// Sums every stride-th carry of a row, from the first-th on. Several loads are in flight at a time.
template <class T>
__device__ T sumCarries(const T* carries, SplitRow split, unsigned first, unsigned stride) {
  constexpr int kLoads = 8;
  T sum = 0;
  for (; first < split.carries; first += kLoads * stride) {
    T loaded[kLoads];
#pragma unroll
    for (int i = 0; i < kLoads; i++) {
      const unsigned at = first + i * stride;
      loaded[i] = at < split.carries ? carries[split.firstTile + at] : T(0);
    }
#pragma unroll
    for (int i = 0; i < kLoads; i++) sum += loaded[i];
  }
  return sum;
}

// The first blocks take a long row each. In the others, each thread takes a short one.
template <class T, int Threads>
__global__ __launch_bounds__(Threads) void addCarries(T* __restrict__ y, const T* __restrict__ carries,
                                                      const SplitRow* __restrict__ longRows, unsigned longCount,
                                                      const SplitRow* __restrict__ shortRows, unsigned shortCount) {
  if (blockIdx.x >= longCount) {
    const unsigned i = (blockIdx.x - longCount) * Threads + threadIdx.x;
    if (i >= shortCount) return;
    const SplitRow split = shortRows[i];
    const T lastTile = y[split.row];
    y[split.row] = sumCarries(carries, split, 0, 1) + lastTile;
    return;
  }

  __shared__ T perWarp[Threads / kLanes];
  const SplitRow split = longRows[blockIdx.x];
  const T sum = blockReduce<Add<T>>(sumCarries(carries, split, threadIdx.x, Threads), perWarp);
  if (threadIdx.x == 0) y[split.row] += sum;
}
