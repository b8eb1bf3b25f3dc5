__global__ void compact(int* out, int* count, const int* a, int n) {
  __shared__ int part[128];
  int t = threadIdx.x;
  bool keep = t < n && a[t] % 2 == 0;
  part[t] = keep;
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    int left = t >= step ? part[t - step] : 0;
    __syncthreads();
    part[t] += left;
  }
  if (keep) out[part[t] - 1] = a[t];
  if (t == n - 1) count[0] = part[t];
}
