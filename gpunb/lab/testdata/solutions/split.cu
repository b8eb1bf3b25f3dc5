__global__ void split(int* out, const int* a, const int* flags, int n) {
  __shared__ int part[128];
  int t = threadIdx.x;
  bool set = t < n && flags[t] != 0;
  part[t] = set;
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    int left = t >= step ? part[t - step] : 0;
    __syncthreads();
    part[t] += left;
  }
  __syncthreads();
  if (t < n) out[set ? part[t] - 1 : part[n - 1] + t - part[t]] = a[t];
}
