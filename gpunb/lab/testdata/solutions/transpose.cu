__global__ void transpose(float* out, const float* a, int rows, int cols) {
  __shared__ float tile[32][33];
  int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 32, left = blockIdx.x * 32;
  if (top + y < rows && left + x < cols) tile[y][x] = a[(top + y) * cols + left + x];
  __syncthreads();
  if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}
