// Assertions that fail.

#include <assert.h>

__global__ void assertBeforeGuard(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(i < n);  // want failed-assert
  out[i] = 2 * i;
}

__global__ void assertBeforeGuardFixed(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  assert(i < n);
  out[i] = 2 * i;
}

// The launch has blocks of 48 threads.
__global__ void blockNoPowerOfTwo(float* out) {
  assert((blockDim.x & (blockDim.x - 1)) == 0);  // want failed-assert
  out[threadIdx.x] = threadIdx.x ^ (blockDim.x - 1);
}
