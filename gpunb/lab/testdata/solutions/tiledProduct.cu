__global__ void tiledProduct(float* c, const float* a, const float* b, int rows, int inner, int cols) {
  __shared__ float tileA[8][8], tileB[8][8];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 8 + y, col = blockIdx.x * 8 + x;
  float sum = 0;
  for (int start = 0; start < inner; start += 8) {
    tileA[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
    tileB[y][x] = start + y < inner && col < cols ? b[(start + y) * cols + col] : 0;
    __syncthreads();  // the tiles are full
    for (int k = 0; k < 8; k++) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();  // nobody reads them any more
  }
  if (row < rows && col < cols) c[row * cols + col] = sum;
}
