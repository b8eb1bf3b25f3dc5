// Stencils and convolutions. Everything outside the input counts as zero.

#define RADIUS 3
#define TILE 8

__constant__ float taps[2 * RADIUS + 1];
__constant__ float mask[5][5];
__constant__ float binomial[2 * RADIUS + 1] = {1 / 64.f, 6 / 64.f, 15 / 64.f, 20 / 64.f, 15 / 64.f, 6 / 64.f, 1 / 64.f};

__global__ void stencil1D(const int* in, int* out, int n) {
  __shared__ int window[64 + 2 * RADIUS];
  int i = blockIdx.x * blockDim.x + threadIdx.x, at = threadIdx.x + RADIUS;
  window[at] = i < n ? in[i] : 0;
  if (threadIdx.x < RADIUS) {
    window[at - RADIUS] = i >= RADIUS ? in[i - RADIUS] : 0;
    window[at + 64] = i + 64 < n ? in[i + 64] : 0;
  }
  __syncthreads();
  int sum = 0;
  for (int offset = -RADIUS; offset <= RADIUS; offset++) sum += window[at + offset];
  if (i < n) out[i] = sum;
}

__device__ float filter(const float* weights, const float* in, int i, int n) {
  float sum = 0;
  for (int k = -RADIUS; k <= RADIUS; k++) {
    if (i + k >= 0 && i + k < n) sum += weights[k + RADIUS] * in[i + k];
  }
  return sum;
}

__global__ void convolve1D(const float* in, float* out, int n, bool smooth) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = filter(smooth ? binomial : taps, in, i, n);
}

__device__ float cell(const float* in, int x, int y, int w, int h) {
  return x >= 0 && x < w && y >= 0 && y < h ? in[y * w + x] : 0.0f;
}

__global__ void convolve2D(const float* in, float* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  float sum = 0;
  for (int r = 0; r < 5; r++) {
    for (int c = 0; c < 5; c++) sum += mask[r][c] * cell(in, x + c - 2, y + r - 2, w, h);
  }
  out[y * w + x] = sum;
}

// The block is as large as the input tile, and its outer threads only load.
__global__ void convolve2DTiled(const float* in, float* out, int w, int h) {
  __shared__ float tile[TILE + 4][TILE + 4];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * TILE + tx, y = blockIdx.y * TILE + ty;
  tile[ty][tx] = cell(in, x - 2, y - 2, w, h);
  __syncthreads();
  if (tx < TILE && ty < TILE && x < w && y < h) {
    float sum = 0;
    for (int r = 0; r < 5; r++) {
      for (int c = 0; c < 5; c++) sum += mask[r][c] * tile[ty + r][tx + c];
    }
    out[y * w + x] = sum;
  }
}

__global__ void jacobi2D(const float* in, float* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) {
    // The literal is a double, as it often is by accident.
    out[y * w + x] = 0.25 * (cell(in, x - 1, y, w, h) + cell(in, x + 1, y, w, h) + cell(in, x, y - 1, w, h) +
                             cell(in, x, y + 1, w, h));
  }
}

// In place: a cell of one colour reads only cells of the other.
__global__ void redBlack(float* grid, int w, int h, int colour) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h || ((x + y) & 1) != colour) return;
  float around = cell(grid, x - 1, y, w, h) + cell(grid, x + 1, y, w, h);
  grid[y * w + x] = (around + cell(grid, x, y - 1, w, h) + cell(grid, x, y + 1, w, h)) / 4;
}

__global__ void laplace3D(const float* in, float* out, int3 size) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= size.x || y >= size.y || z >= size.z) return;
  int plane = size.x * size.y, i = z * plane + y * size.x + x;
  float around = 0;
  if (x > 0) around += in[i - 1];
  if (x + 1 < size.x) around += in[i + 1];
  if (y > 0) around += in[i - size.x];
  if (y + 1 < size.y) around += in[i + size.x];
  if (z > 0) around += in[i - plane];
  if (z + 1 < size.z) around += in[i + plane];
  out[i] = fmaf(-6.0f, in[i], around);
}

// Each thread walks along z with three planes in registers.
__global__ void laplace3DMarching(const float* in, float* out, int3 size) {
  __shared__ float tile[TILE + 2][TILE + 2];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * TILE + tx - 1, y = blockIdx.y * TILE + ty - 1;
  int plane = size.x * size.y;
  bool writes = tx >= 1 && tx <= TILE && ty >= 1 && ty <= TILE && x < size.x && y < size.y;
  float below = 0, here = cell(in, x, y, size.x, size.y);
  for (int z = 0; z < size.z; z++) {
    float above = z + 1 < size.z ? cell(in + (z + 1) * plane, x, y, size.x, size.y) : 0;
    tile[ty][tx] = here;
    __syncthreads();
    if (writes) {
      float around = tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx] + below + above;
      out[z * plane + y * size.x + x] = fmaf(-6.0f, here, around);
    }
    __syncthreads();
    below = here;
    here = above;
  }
}

// This world wraps around.
__global__ void life(const unsigned char* in, unsigned char* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  int neighbours = 0;
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) {
      if (dx == 0 && dy == 0) continue;
      neighbours += in[(y + dy + h) % h * w + (x + dx + w) % w];
    }
  }
  out[y * w + x] = neighbours == 3 || (neighbours == 2 && in[y * w + x]);
}
