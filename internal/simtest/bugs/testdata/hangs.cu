// Kernels that never end. Only their twins may be launched on a GPU.

__global__ void forgottenIncrement(float* out, const float* in, int n) {
  int i = 0;
  float largest = 0;
  while (i < n) largest = fmaxf(largest, in[i]);  // want hang
  out[threadIdx.x] = largest;
}

__global__ void forgottenIncrementFixed(float* out, const float* in, int n) {
  int i = 0;
  float largest = 0;
  while (i < n) largest = fmaxf(largest, in[i++]);
  out[threadIdx.x] = largest;
}

// The sum changes on every trip, so the thread's registers do not repeat.
__global__ void strideStuckAtZero(int* out, const int* in, int n) {
  int sum = 0;
  for (int stride = 0; stride < n; stride *= 2) sum += in[stride];  // want hang
  out[threadIdx.x] = sum;
}

__global__ void strideStuckAtZeroFixed(int* out, const int* in, int n) {
  int sum = 0;
  for (int stride = 1; stride < n; stride *= 2) sum += in[stride];
  out[threadIdx.x] = sum;
}

__global__ void flagNeverSet(int* out, int* flag) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == gridDim.x) atomicExch(flag, 1);
  while (atomicAdd(flag, 0) == 0);  // want hang
  out[blockIdx.x] = 1;
}

__global__ void flagNeverSetFixed(int* out, int* flag) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == gridDim.x - 1) atomicExch(flag, 1);
  while (atomicAdd(flag, 0) == 0);
  out[blockIdx.x] = 1;
}

__global__ void lockNeverReleased(int* total, int* lock, const int* in) {
  if (threadIdx.x != 0) return;
  while (atomicCAS(lock, 0, 1) != 0);  // want hang
  __threadfence();
  *total += in[blockIdx.x];
  __threadfence();
}

__global__ void lockNeverReleasedFixed(int* total, int* lock, const int* in) {
  if (threadIdx.x != 0) return;
  while (atomicCAS(lock, 0, 1) != 0);
  __threadfence();
  *total += in[blockIdx.x];
  __threadfence();
  atomicExch(lock, 0);
}

// Half of the warp waits at each, for the other half.
__global__ void barrierAgainstWarpBarrier(float* out, const float* in) {
  __shared__ float s[32];
  int t = threadIdx.x;
  s[t] = in[t];
  if (t < 16) __syncwarp();  // want hang
  __syncthreads();           // want hang
  out[t] = s[31 - t];
}

__global__ void barrierAgainstWarpBarrierFixed(float* out, const float* in) {
  __shared__ float s[32];
  int t = threadIdx.x;
  s[t] = in[t];
  if (t < 16) __syncwarp(0xffff);
  __syncthreads();
  out[t] = s[31 - t];
}
