__global__ void stencil(float* out, const float* a, int n) {
  __shared__ float tile[64 + 2];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  tile[t + 1] = i < n ? a[i] : 0;
  if (t == 0) tile[0] = i > 0 ? a[i - 1] : 0;
  if (t == blockDim.x - 1) tile[t + 2] = i + 1 < n ? a[i + 1] : 0;
  __syncthreads();
  if (i < n) out[i] = tile[t] + tile[t + 1] + tile[t + 2];
}
