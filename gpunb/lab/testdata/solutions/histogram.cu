__global__ void histogram(int* counts, const int* digits, int n) {
  __shared__ int bins[10];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (t < 10) bins[t] = 0;
  __syncthreads();
  if (i < n) atomicAdd(&bins[digits[i]], 1);
  __syncthreads();
  if (t < 10) atomicAdd(&counts[t], bins[t]);
}
