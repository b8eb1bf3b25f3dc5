// kernels: vecAdd(a, b, c, n)
// notice: host code was left out: h_total, fill, verify, main
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "device_launch_parameters.h"

#define CHECK(call)                                                              \
  do {                                                                           \
    cudaError_t status = (call);                                                 \
    if (status != cudaSuccess) {                                                 \
      fprintf(stderr, "%s:%d %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      exit(1);                                                                   \
    }                                                                            \
  } while (0)

const int N = 1 << 20;
static double h_total = 0;

void fill(float *a, int n);
__global__ void vecAdd(const float *, const float *, float *, int);

__host__ bool verify(const float *c) {
#pragma unroll
  for (int i = 0; i < N; i++) h_total += c[i];
  printf("a brace in a string } and one as a character %c\n", '{');
  return h_total > 0;
}

int main(int argc, char **argv) {
#define BLOCK 256
  float *a;
  CHECK(cudaMalloc((void **)&a, N * sizeof(float)));
  vecAdd<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(a, a, a, N);
#ifdef _WIN32
  if (argc > 1) {
#else
  if (argc > 2) {
#endif
    puts(argv[1]);
  }
  return 0;
}

__global__ void vecAdd(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * BLOCK + threadIdx.x;
  if (i < n && i < N) c[i] = a[i] + b[i];
}
