// Races in global memory.

__global__ void sumWithoutAtomics(int* total, const int* in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  *total += in[i];  // want race
}

__global__ void sumWithoutAtomicsFixed(int* total, const int* in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(total, in[i]);
}

__global__ void blockSumsWithoutAtomics(int* total, const int* in) {
  int sum = in[blockIdx.x * 32 + threadIdx.x];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (threadIdx.x == 0) *total += sum;  // want race
}

__global__ void blockSumsWithoutAtomicsFixed(int* total, const int* in) {
  int sum = in[blockIdx.x * 32 + threadIdx.x];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void clearedByFirstThread(int* total, const int* in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) *total = 0;  // want race
  __syncthreads();
  atomicAdd(total, in[i]);  // want race
}

__global__ void clearedByFirstThreadFixed(int* total, const int* in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(total, in[i]);
}

__global__ void blockIndexForgotten(float* out, const float* in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[threadIdx.x] = in[i];  // want race
}

__global__ void blockIndexForgottenFixed(float* out, const float* in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}

__global__ void stencilInPlace(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) x[i] = x[i - 1] + x[i + 1];  // want race
}

__global__ void stencilInPlaceFixed(float* out, const float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) out[i] = x[i - 1] + x[i + 1];
}

__global__ void transposeInPlace(float* m, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  m[y * n + x] = m[x * n + y];  // want race
}

__global__ void transposeInPlaceFixed(float* m, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= y) return;
  float below = m[y * n + x];
  m[y * n + x] = m[x * n + y];
  m[x * n + y] = below;
}

// This is right only in a single block.
__global__ void barrierBetweenBlocks(float* out, float* doubled, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  doubled[i] = 2 * in[i];  // want race
  __syncthreads();
  out[i] = doubled[n - 1 - i];  // want race
}

// The launch passes one array twice.
__global__ void aliasedArguments(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[n - 1 - i];  // want race
}

__global__ void lastBlockWithoutFence(int* total, int* sums, int* finished, const int* in) {
  int sum = in[blockIdx.x * 32 + threadIdx.x];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (threadIdx.x != 0) return;
  sums[blockIdx.x] = sum;  // want race
  if (atomicAdd(finished, 1) != gridDim.x - 1) return;
  for (int b = 0; b < gridDim.x; b++) *total += sums[b];  // want race
}

__global__ void lastBlockWithoutFenceFixed(int* total, int* sums, int* finished, const int* in) {
  int sum = in[blockIdx.x * 32 + threadIdx.x];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (threadIdx.x != 0) return;
  sums[blockIdx.x] = sum;
  __threadfence();
  if (atomicAdd(finished, 1) != gridDim.x - 1) return;
  __threadfence();
  for (int b = 0; b < gridDim.x; b++) *total += sums[b];
}

__global__ void lockWithoutFence(int* total, int* lock, const int* in) {
  if (threadIdx.x != 0) return;
  while (atomicCAS(lock, 0, 1) != 0);
  *total += in[blockIdx.x];  // want race
  atomicExch(lock, 0);
}

__global__ void lockWithoutFenceFixed(int* total, int* lock, const int* in) {
  if (threadIdx.x != 0) return;
  while (atomicCAS(lock, 0, 1) != 0);
  __threadfence();
  *total += in[blockIdx.x];
  __threadfence();
  atomicExch(lock, 0);
}
