__global__ void blockScan(int* out, const int* a, int n) {
  __shared__ int part[64];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? a[i] : 0;
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    int left = t >= step ? part[t - step] : 0;
    __syncthreads();
    part[t] += left;
  }
  if (i < n) out[i] = part[t];
}
