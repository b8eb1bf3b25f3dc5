// The classic series of sums, and their relatives.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

#define FULL_MASK 0xffffffffu

__global__ void reduceInterleaved(const float* in, float* out, int n) {
  extern __shared__ float partial[];
  unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    if (t % (2 * stride) == 0) partial[t] += partial[t + stride];
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

__global__ void reduceStrided(const float* in, float* out, int n) {
  extern __shared__ float partial[];
  unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned stride = 1; stride < blockDim.x; stride <<= 1) {
    unsigned at = 2 * stride * t;
    if (at < blockDim.x) partial[at] += partial[at + stride];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

// Every thread gets the sum. `partial` has a float for each thread.
__device__ float treeSum(float* partial, float mine) {
  partial[threadIdx.x] = mine;
  __syncthreads();
  for (unsigned active = blockDim.x / 2; active > 0; active >>= 1) {
    if (threadIdx.x < active) partial[threadIdx.x] += partial[threadIdx.x + active];
    __syncthreads();
  }
  return partial[0];
}

__global__ void reduceSequential(const float* in, float* out, int n) {
  extern __shared__ float partial[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = treeSum(partial, i < n ? in[i] : 0);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

__global__ void reduceInGlobal(float* data, float* out, int n) {
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  for (int stride = blockDim.x / 2; stride >= 1; stride /= 2) {
    if (t < stride && i + stride < n) data[i] += data[i + stride];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = data[i];
}

__global__ void reduceUnrolledWarp(const float* in, float* out, int n) {
  extern __shared__ float partial[];
  int t = threadIdx.x, i = 2 * blockIdx.x * blockDim.x + t;
  float sum = i < n ? in[i] : 0;
  if (i + blockDim.x < n) sum += in[i + blockDim.x];
  partial[t] = sum;
  __syncthreads();
  for (int active = blockDim.x / 2; active > 32; active /= 2) {
    if (t < active) partial[t] = sum += partial[t + active];
    __syncthreads();
  }
  if (t < 32) {
#pragma unroll
    for (int offset = 32; offset > 0; offset /= 2) {
      sum += partial[t + offset];
      __syncwarp();
      partial[t] = sum;
      __syncwarp();
    }
  }
  if (t == 0) out[blockIdx.x] = sum;
}

template <class Value>
__device__ __forceinline__ Value warpSum(Value value) {
  for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_down_sync(FULL_MASK, value, offset);
  return value;
}

__global__ void reduceShuffle(const float* in, float* out, int n) {
  static __shared__ float warpSums[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  float sum = warpSum(i < n ? in[i] : 0.0f);
  if (lane == 0) warpSums[warp] = sum;
  __syncthreads();
  if (warp == 0) {
    sum = warpSum(lane < blockDim.x / warpSize ? warpSums[lane] : 0.0f);
    if (lane == 0) out[blockIdx.x] = sum;
  }
}

template <class Value, unsigned kBlock>
__global__ void reduceTemplate(const Value* in, Value* out, int n) {
  __shared__ Value partial[kBlock];
  unsigned t = threadIdx.x, i = blockIdx.x * kBlock + t;
  partial[t] = i < n ? in[i] : Value(0);
  __syncthreads();
  if (kBlock >= 256) {
    if (t < 128) partial[t] += partial[t + 128];
    __syncthreads();
  }
  if (kBlock >= 128) {
    if (t < 64) partial[t] += partial[t + 64];
    __syncthreads();
  }
  if (t < 32) {
    Value sum = warpSum(partial[t] + partial[t + 32]);
    if (t == 0) out[blockIdx.x] = sum;
  }
}

__device__ float groupSum(cg::thread_group group, float* scratch, float value) {
  int rank = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < half) value += scratch[rank + half];
    group.sync();
  }
  return value;
}

__global__ void reduceGroups(const float* in, float* out, int n) {
  extern __shared__ float partial[];
  cg::thread_block block = cg::this_thread_block();
  cg::thread_group tile = cg::tiled_partition(block, 16);
  int i = cg::this_grid().thread_rank();
  float sum = groupSum(tile, partial + block.thread_rank() / 16 * 16, i < n ? in[i] : 0);
  block.sync();
  sum = groupSum(block, partial, tile.thread_rank() == 0 ? sum : 0);
  if (block.thread_rank() == 0) out[block.group_index().x] = sum;
}

__global__ void reduceTiles(const float* in, float* out, int n) {
  extern __shared__ float partial[];
  auto block = cg::this_thread_block();
  auto tile = cg::tiled_partition<8>(block);
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = i < n ? in[i] : 0;
  for (int offset = tile.size() / 2; offset > 0; offset /= 2) sum += tile.shfl_down(sum, offset);
  if (tile.thread_rank() == 0) partial[tile.meta_group_rank()] = sum;
  cg::sync(block);
  if (block.thread_rank() == 0) {
    for (int k = 1; k < tile.meta_group_size(); k++) sum += partial[k];
    out[blockIdx.x] = sum;
  }
}

__global__ void rangeByGroupReduce(const int* in, int* lowestHighestSum, int n) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lowest = cg::reduce(warp, i < n ? in[i] : INT_MAX, cg::less<int>());
  int highest = cg::reduce(warp, i < n ? in[i] : INT_MIN, cg::greater<int>());
  int sum = cg::reduce(warp, i < n ? in[i] : 0, cg::plus<int>());
  if (warp.thread_rank() == 0) {
    atomicMin(&lowestHighestSum[0], lowest);
    atomicMax(&lowestHighestSum[1], highest);
    atomicAdd(&lowestHighestSum[2], sum);
  }
}

__global__ void dotAtomic(const float* a, const float* b, float* result, int n) {
  __shared__ float partial[64];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += a[i] * b[i];
  sum = treeSum(partial, sum);
  if (threadIdx.x == 0) atomicAdd(result, sum);
}

__global__ void sumOfSquares64(const unsigned* in, unsigned long long* total, int n) {
  __shared__ unsigned long long blockTotal;
  if (threadIdx.x == 0) blockTotal = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&blockTotal, 1ULL * in[i] * in[i]);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, blockTotal);
}

// One warp for each row. The first of equal values wins.
__global__ void argMaxRows(const int* in, int* where, int rows, int cols) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  int best = INT_MIN, at = cols;
  for (int col = threadIdx.x; col < cols; col += 32) {
    if (in[row * cols + col] > best) best = in[row * cols + col], at = col;
  }
  for (int bit = 16; bit > 0; bit >>= 1) {
    int other = __shfl_xor_sync(FULL_MASK, best, bit), otherAt = __shfl_xor_sync(FULL_MASK, at, bit);
    if (other > best || (other == best && otherAt < at)) best = other, at = otherAt;
  }
  if (threadIdx.x == 0) where[row] = at;
}

__device__ unsigned blocksDone = 0;

// Thread 0 publishes through a volatile pointer, and the whole last block adds up. atomicInc wraps the count to 0.
__global__ void lastBlockVolatile(const float* in, volatile float* sums, float* total, int n) {
  __shared__ float partial[64];
  __shared__ bool amLast;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = treeSum(partial, i < n ? in[i] : 0);
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = sum;
    __threadfence();
    amLast = atomicInc(&blocksDone, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (amLast) {
    sum = treeSum(partial, threadIdx.x < gridDim.x ? sums[threadIdx.x] : 0);
    if (threadIdx.x == 0) *total = sum;
  }
}

// Each warp publishes with a plain store, with fences on both sides of the counter.
__global__ void lastBlockFenced(const float* in, float* sums, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = warpSum(i < n ? in[i] : 0.0f);
  if (i % 32 == 0) sums[i / 32] = sum;
  __threadfence();
  __syncthreads();
  bool last = threadIdx.x == 0 && atomicAdd(&blocksDone, 1) == gridDim.x - 1;
  if (!__syncthreads_or(last) || threadIdx.x >= 32) return;
  __threadfence();
  sum = 0;
  for (int k = threadIdx.x; k < gridDim.x * blockDim.x / 32; k += 32) sum += sums[k];
  sum = warpSum(sum);
  if (threadIdx.x == 0) {
    *total = sum;
    blocksDone = 0;
  }
}
