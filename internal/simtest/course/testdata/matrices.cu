// Transposes and products. Matrices are stored by rows; in a product A is m x k and B is k x n.

__global__ void transposeNaive(const float* in, float* out, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

template <int kPadding>
__global__ void transposeTiled(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[32][32 + kPadding];
  int left = blockIdx.x * 32, top = blockIdx.y * 32, x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += blockDim.y) {
    if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += blockDim.y) {
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

__global__ void matmulNaive(const float* A, const float* B, float* C, int m, int n, int k) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < m && col < n) {
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
  }
}

template <class Real, int kTile>
__device__ void tiledProduct(const Real* A, const Real* B, Real* C, int m, int n, int k) {
  __shared__ Real tileA[kTile][kTile], tileB[kTile][kTile];
  int tx = threadIdx.x, ty = threadIdx.y, col = blockIdx.x * kTile + tx, row = blockIdx.y * kTile + ty;
  Real sum = 0;
  for (int start = 0; start < k; start += kTile) {
    tileA[ty][tx] = row < m && start + tx < k ? A[row * k + start + tx] : 0;
    tileB[ty][tx] = col < n && start + ty < k ? B[(start + ty) * n + col] : 0;
    __syncthreads();
    for (int p = 0; p < kTile; p++) sum += tileA[ty][p] * tileB[p][tx];
    __syncthreads();
  }
  if (row < m && col < n) C[row * n + col] = sum;
}

__global__ void matmulTiled(const float* A, const float* B, float* C, int m, int n, int k) {
  tiledProduct<float, 16>(A, B, C, m, n, k);
}

__global__ void matmulDouble(const double* A, const double* B, double* C, int m, int n, int k) {
  tiledProduct<double, 8>(A, B, C, m, n, k);
}

// A block of 4 x 4 threads makes 16 x 16 of C, and each thread keeps 4 x 4 in registers.
__global__ void __launch_bounds__(16) matmulRegisters(const float* A, const float* B, float* C, int m, int n, int k) {
  constexpr int kSide = 16, kDepth = 8, kEach = 4;
  __shared__ float tileA[kDepth][kSide], tileB[kDepth][kSide];
  int top = blockIdx.y * kSide, left = blockIdx.x * kSide, t = threadIdx.y * blockDim.x + threadIdx.x;
  float sums[kEach][kEach] = {};
  for (int start = 0; start < k; start += kDepth) {
    for (int p = 0; p < kDepth; p++) {
      tileA[p][t] = top + t < m && start + p < k ? A[(top + t) * k + start + p] : 0;
      tileB[p][t] = left + t < n && start + p < k ? B[(start + p) * n + left + t] : 0;
    }
    __syncthreads();
    for (int p = 0; p < kDepth; p++) {
      float a[kEach], b[kEach];
#pragma unroll
      for (int i = 0; i < kEach; i++)
        a[i] = tileA[p][threadIdx.y * kEach + i], b[i] = tileB[p][threadIdx.x * kEach + i];
#pragma unroll
      for (int i = 0; i < kEach * kEach; i++) sums[i / kEach][i % kEach] += a[i / kEach] * b[i % kEach];
    }
    __syncthreads();
  }
  for (int i = 0; i < kEach; i++) {
    for (int j = 0; j < kEach; j++) {
      int row = top + threadIdx.y * kEach + i, col = left + threadIdx.x * kEach + j;
      if (row < m && col < n) C[row * n + col] = sums[i][j];
    }
  }
}

__device__ void addScaled(float4& sum, float a, const float4& b) {
  sum.x += a * b.x;
  sum.y += a * b.y;
  sum.z += a * b.z;
  sum.w += a * b.w;
}

// Both n and k are multiples of 4. A block of 4 x 16 threads makes 16 x 16 of C.
__global__ void matmulFloat4(const float* A, const float* B, float* C, int m, int n, int k) {
  __shared__ float4 tileB[16][4];
  int tx = threadIdx.x, ty = threadIdx.y, col = blockIdx.x * 16 + 4 * tx, row = blockIdx.y * 16 + ty;
  float4 sum = make_float4(0, 0, 0, 0);
  for (int start = 0; start < k; start += 16) {
    if (col < n && start + ty < k) tileB[ty][tx] = *reinterpret_cast<const float4*>(&B[(start + ty) * n + col]);
    __syncthreads();
    for (int p = 0; p < 16 && start + p < k && row < m && col < n; p += 4) {
      float4 a = *reinterpret_cast<const float4*>(&A[row * k + start + p]);
      addScaled(sum, a.x, tileB[p][tx]);
      addScaled(sum, a.y, tileB[p + 1][tx]);
      addScaled(sum, a.z, tileB[p + 2][tx]);
      addScaled(sum, a.w, tileB[p + 3][tx]);
    }
    __syncthreads();
  }
  if (row < m && col < n) *reinterpret_cast<float4*>(&C[row * n + col]) = sum;
}

__global__ void matvecRowPerThread(const float* A, const float* x, float* y, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  y[row] = 0;
  for (int col = 0; col < cols; col++) y[row] += A[row * cols + col] * x[col];
}

__global__ void matvecRowPerWarp(const float* A, const float* x, float* y, int rows, int cols) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  for (int col = lane; col < cols; col += 32) sum += A[row * cols + col] * x[col];
  for (int bit = 16; bit; bit /= 2) sum += __shfl_xor_sync(0xffffffff, sum, bit);
  if (lane == 0) y[row] = sum;
}

__global__ void spmvScalar(int rows, const int* starts, const int* cols, const float* values, const float* x,
                           float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    float sum = 0;
    for (int e = starts[row]; e < starts[row + 1]; e++) sum += values[e] * x[cols[e]];
    y[row] = sum;
  }
}

// Four lanes share a row, so the last warp shuffles with only some of its lanes.
__global__ void spmvVector(int rows, const int* starts, const int* cols, const float* values, const float* x,
                           float* y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 4, part = threadIdx.x % 4;
  unsigned working = __ballot_sync(0xffffffff, row < rows);
  if (row < rows) {
    float sum = 0;
    for (int e = starts[row] + part; e < starts[row + 1]; e += 4) sum += values[e] * x[cols[e]];
    sum += __shfl_down_sync(working, sum, 2, 4);
    sum += __shfl_down_sync(working, sum, 1, 4);
    if (part == 0) y[row] = sum;
  }
}
