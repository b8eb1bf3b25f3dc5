// Patterns of access to shared memory. Those that use lanes run in blocks of 64 threads.

// Fills an array with no conflicts, so that later loads read what was written.
template <typename T, int N>
__device__ void fill(T (&s)[N], const T* in) {
  for (int i = 0; i < N; i += 64) s[i + threadIdx.x] = in[i + threadIdx.x];
  __syncthreads();
}

// Runs of Share lanes load one element, and the runs are Stride apart. The pattern repeats every Period lanes.
template <typename T, int Stride, int Share = 1, int Period = 32>
__global__ void load(T* out, const T* in) {
  __shared__ T s[64 * (Stride / 2 + 1)];
  fill(s, in);
  out[threadIdx.x] = s[threadIdx.x % Period / Share * Stride];
}

template <typename T, int Stride>
__global__ void store(T* out, const T* in) {
  __shared__ T s[64 * Stride];
  s[threadIdx.x * Stride] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = s[(63 - threadIdx.x) * Stride];
}

// Runs of Share lanes store the same value to one element.
template <typename T, int Share>
__global__ void storeTogether(T* out, const T* in) {
  __shared__ T s[64];
  s[threadIdx.x / Share] = in[threadIdx.x / Share];
  __syncthreads();
  out[threadIdx.x] = s[(63 - threadIdx.x) / Share];
}

template <typename T, int Lanes>
__global__ void firstLanes(T* out, const T* in) {
  __shared__ T s[128];
  fill(s, in);
  if (threadIdx.x % 32 < Lanes) out[threadIdx.x] = s[threadIdx.x * 2];
}

template <typename T>
__global__ void hashedLoad(T* out, const T* in) {
  __shared__ T s[256];
  fill(s, in);
  out[threadIdx.x] = s[threadIdx.x * threadIdx.x * 2654435761u >> 24];
}

template <int Tile, int Padding>
__global__ void tiledTranspose(float* out, const float* in) {
  __shared__ float tile[Tile][Tile + Padding];
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * Tile, top = blockIdx.y * Tile;
  tile[y][x] = in[(top + y) * 64 + left + x];
  __syncthreads();
  out[(left + y) * 64 + top + x] = tile[x][y];
}

__global__ void interleavedSum(float* out, const float* in) {
  __shared__ float s[256];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    int i = 2 * stride * t;
    if (i < blockDim.x) s[i] += s[i + stride];
    __syncthreads();
  }
  if (t == 0) out[0] = s[0];
}

__global__ void sequentialSum(float* out, const float* in) {
  __shared__ float s[256];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride) s[t] += s[t + stride];
    __syncthreads();
  }
  if (t == 0) out[0] = s[0];
}

__global__ void tiledProduct(float* out, const float* in) {
  __shared__ float a[16][16], b[16][16];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int first = 0; first < 64; first += 16) {
    a[y][x] = in[row * 64 + first + x];
    b[y][x] = in[4096 + (first + y) * 64 + column];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[row * 64 + column] = sum;
}

__global__ void adjacentLoads(float* out, const float* in) {
  __shared__ float s[256];
  fill(s, in);
  int i = 4 * threadIdx.x;
  out[threadIdx.x] = s[i] + s[i + 1] + s[i + 2] + s[i + 3];
}

// Runs of Share lanes add to one element.
template <typename T, int Stride, int Share>
__global__ void add(T* out, const T* in) {
  __shared__ T s[128];
  fill(s, in);
  atomicAdd(&s[threadIdx.x / Share * Stride], in[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

__global__ void increment(int* out, const int* in) {
  __shared__ int s[64];
  fill(s, in);
  atomicAdd(&s[threadIdx.x / 4], 1);
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}
