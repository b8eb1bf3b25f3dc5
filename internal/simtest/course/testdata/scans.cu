// Prefix sums.

#define BLOCK 64

__global__ void hillisSteele(const float* in, float* out, int n) {
  __shared__ float buffer[2][BLOCK];
  int t = threadIdx.x, i = blockIdx.x * BLOCK + t, from = 0;
  buffer[from][t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int reach = 1; reach < BLOCK; reach *= 2, from ^= 1) {
    buffer[from ^ 1][t] = t >= reach ? buffer[from][t] + buffer[from][t - reach] : buffer[from][t];
    __syncthreads();
  }
  if (i < n) out[i] = buffer[from][t];
}

__global__ void brentKung(const float* in, float* out, int n) {
  __shared__ float tree[2 * BLOCK];
  int t = threadIdx.x, first = 2 * BLOCK * blockIdx.x;
  for (int k = t; k < 2 * BLOCK; k += BLOCK) tree[k] = first + k < n ? in[first + k] : 0;
  for (int stride = 1; stride <= BLOCK; stride *= 2) {
    __syncthreads();
    int at = 2 * stride * (t + 1) - 1;
    if (at < 2 * BLOCK) tree[at] += tree[at - stride];
  }
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    __syncthreads();
    int at = 2 * stride * (t + 1) - 1;
    if (at + stride < 2 * BLOCK) tree[at + stride] += tree[at];
  }
  __syncthreads();
  for (int k = t; k < 2 * BLOCK && first + k < n; k += BLOCK) out[first + k] = tree[k];
}

#define PADDED(i) ((i) + ((i) >> 5))

// An exclusive scan of each 2 * BLOCK elements. `totals` may be null.
__global__ void blelloch(int* data, int* totals, int n) {
  __shared__ int tree[PADDED(2 * BLOCK)];
  int t = threadIdx.x, first = 2 * BLOCK * blockIdx.x, span = 1;
  for (int k = t; k < 2 * BLOCK; k += BLOCK) tree[PADDED(k)] = first + k < n ? data[first + k] : 0;
  for (int active = BLOCK; active > 0; active /= 2, span *= 2) {
    __syncthreads();
    int right = span * (2 * t + 2) - 1;
    if (t < active) tree[PADDED(right)] += tree[PADDED(right - span)];
  }
  if (t == 0) {
    if (totals) totals[blockIdx.x] = tree[PADDED(2 * BLOCK - 1)];
    tree[PADDED(2 * BLOCK - 1)] = 0;
  }
  for (int active = 1; active <= BLOCK; active *= 2) {
    span /= 2;
    __syncthreads();
    if (t < active) {
      int right = span * (2 * t + 2) - 1, left = tree[PADDED(right - span)];
      tree[PADDED(right - span)] = tree[PADDED(right)];
      tree[PADDED(right)] += left;
    }
  }
  __syncthreads();
  for (int k = t; k < 2 * BLOCK && first + k < n; k += BLOCK) data[first + k] = tree[PADDED(k)];
}

__global__ void addBlockOffsets(int* data, const int* offsets, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] += offsets[blockIdx.x];
}

template <class Value>
__device__ Value warpScan(Value value) {
  for (int reach = 1; reach < 32; reach <<= 1) {
    Value before = __shfl_up_sync(~0u, value, reach);
    if ((threadIdx.x & 31) >= reach) value += before;
  }
  return value;
}

__global__ void scanByWarps(const float* in, float* out, int n) {
  __shared__ float warpTotals[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
  float value = warpScan(i < n ? in[i] : 0.0f);
  if (lane == 31) warpTotals[warp] = value;
  __syncthreads();
  if (warp == 0) warpTotals[lane] = warpScan(lane < blockDim.x / 32 ? warpTotals[lane] : 0.0f);
  __syncthreads();
  if (warp > 0) value += warpTotals[warp - 1];
  if (i < n) out[i] = value;
}

// One block. A set head starts a new sum.
__global__ void segmentedScan(int* data, const unsigned char* heads) {
  __shared__ int sums[256];
  __shared__ bool closed[256];
  int t = threadIdx.x;
  sums[t] = data[t];
  closed[t] = heads[t];
  for (int reach = 1; reach < blockDim.x; reach *= 2) {
    __syncthreads();
    bool extend = t >= reach && !closed[t];
    int before = extend ? sums[t - reach] : 0;
    bool closes = extend && closed[t - reach];
    __syncthreads();
    if (extend) {
      sums[t] += before;
      closed[t] = closes;
    }
  }
  data[t] = sums[t];
}

// A single pass, in which each tile waits for the one before. With no `ticket`, tiles go by block index, which is safe
// only while all blocks fit on the device at once.
__global__ void chainedScan(int* data, int n, int* ticket, volatile int* ready, volatile int* prefixes) {
  __shared__ int tile, carried, firstWarpTotal;
  if (threadIdx.x == 0) tile = ticket ? atomicAdd(ticket, 1) : blockIdx.x;
  __syncthreads();
  int i = tile * BLOCK + threadIdx.x;
  int value = warpScan(i < n ? data[i] : 0);
  if (threadIdx.x == 31) firstWarpTotal = value;
  __syncthreads();
  if (threadIdx.x >= 32) value += firstWarpTotal;
  if (threadIdx.x == BLOCK - 1) {
    carried = 0;
    if (tile > 0) {
      while (!ready[tile - 1]) {
      }
      __threadfence();
      carried = prefixes[tile - 1];
    }
    prefixes[tile] = carried + value;
    __threadfence();
    ready[tile] = 1;
  }
  __syncthreads();
  if (i < n) data[i] = carried + value;
}
