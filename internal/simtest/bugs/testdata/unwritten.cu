// Reads of shared memory that nothing wrote.

__global__ void unclearedHistogram(int* out, const int* in) {
  __shared__ int bins[8];
  int t = threadIdx.x;
  atomicAdd(&bins[in[t] % 8], 1);  // want uninitialized bins
  __syncthreads();
  if (t < 8) out[t] = bins[t];
}

__global__ void unclearedHistogramFixed(int* out, const int* in) {
  __shared__ int bins[8];
  int t = threadIdx.x;
  if (t < 8) bins[t] = 0;
  __syncthreads();
  atomicAdd(&bins[in[t] % 8], 1);
  __syncthreads();
  if (t < 8) out[t] = bins[t];
}

__global__ void partialLastBlock(float* total, const float* in, int n) {
  __shared__ float s[64];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (i < n) s[t] = in[i];
  __syncthreads();
  for (int stride = 32; stride > 0; stride /= 2) {
    if (t < stride) s[t] += s[t + stride];  // want uninitialized s
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, s[0]);
}

__global__ void partialLastBlockFixed(float* total, const float* in, int n) {
  __shared__ float s[64];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int stride = 32; stride > 0; stride /= 2) {
    if (t < stride) s[t] += s[t + stride];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, s[0]);
}

__global__ void haloNotLoaded(float* out, const float* in) {
  __shared__ float s[66];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = in[i];
  __syncthreads();
  out[i] = s[t] + s[t + 1] + s[t + 2];  // want uninitialized s
}

__global__ void haloNotLoadedFixed(float* out, const float* in) {
  __shared__ float s[66];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = in[i];
  if (t < 2) s[64 + t] = in[64 + i];
  __syncthreads();
  out[i] = s[t] + s[t + 1] + s[t + 2];
}

// The block has two warps.
__global__ void fewerWarpsThanSlots(float* out, const float* in) {
  __shared__ float sums[32];
  int t = threadIdx.x;
  float sum = in[t];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (t % 32 == 0) sums[t / 32] = sum;
  __syncthreads();
  if (t >= 32) return;
  sum = sums[t];  // want uninitialized sums
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (t == 0) out[0] = sum;
}

__global__ void fewerWarpsThanSlotsFixed(float* out, const float* in) {
  __shared__ float sums[32];
  int t = threadIdx.x;
  float sum = in[t];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (t % 32 == 0) sums[t / 32] = sum;
  __syncthreads();
  if (t >= 32) return;
  sum = t < blockDim.x / 32 ? sums[t] : 0;
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (t == 0) out[0] = sum;
}
