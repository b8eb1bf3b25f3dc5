__global__ void reverse(float* a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 2) {
    float x = a[i];
    a[i] = a[n - 1 - i];
    a[n - 1 - i] = x;
  }
}
