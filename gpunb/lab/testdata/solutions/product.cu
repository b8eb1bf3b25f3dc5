__global__ void product(float* c, const float* a, const float* b, int rows, int inner, int cols) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || col >= cols) return;
  float sum = 0;
  for (int k = 0; k < inner; k++) sum += a[row * inner + k] * b[k * cols + col];
  c[row * cols + col] = sum;
}
