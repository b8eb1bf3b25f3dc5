// Patterns of access to global memory.

__device__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <typename T, int Stride, int Offset>
__global__ void gather(T* out, const T* in) {
  int i = globalIndex();
  out[i] = in[i * Stride + Offset];
}

template <typename T, int Stride, int Offset>
__global__ void scatter(T* out, const T* in) {
  int i = globalIndex();
  out[i * Stride + Offset] = in[i];
}

__global__ void reversed(float* out, const float* in) {
  int i = globalIndex();
  out[i] = in[255 - i];
}

__global__ void hashed(float* out, const float* in) {
  unsigned i = globalIndex();
  out[i * 37 % 256] = in[i * i * 2654435761u >> 22];
}

__global__ void guarded(float* out, const float* in) {
  int i = globalIndex();
  if (i < 139) out[i] = in[i];
}

__global__ void everyThirdLane(float* out, const float* in) {
  int i = globalIndex();
  if (i % 3 == 0) out[i] = in[i];
}

__global__ void gridStride(float* out, const float* in) {
  for (int i = globalIndex(); i < 1000; i += gridDim.x * blockDim.x) out[i] = in[i];
}

__global__ void chunkForEachThread(float* out, const float* in) {
  int first = globalIndex() * 6;
  for (int i = first; i < first + 6; i++) out[i] = in[i];
}

__global__ void stencil(float* out, const float* in) {
  int i = globalIndex() + 1;
  out[i] = in[i - 1] + in[i] + in[i + 1];
}

struct Point {
  float x, y, z;
};

__global__ void arrayOfStructs(float* out, const float* in) {
  int i = globalIndex();
  Point p = reinterpret_cast<const Point*>(in)[i];
  out[i] = p.x + p.y + p.z;
}

template <int Pitch>
__global__ void alongRows(float* out, const float* in) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * Pitch + x] = in[y * Pitch + x];
}

__global__ void alongColumns(float* out, const float* in) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * 64 + y] = in[x * 64 + y];
}

__global__ void naiveTranspose(float* out, const float* in) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * 64 + y] = in[y * 64 + x];
}

__global__ void naiveProduct(float* out, const float* in) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < 64; k++) sum += in[y * 64 + k] * in[4096 + k * 64 + x];
  out[y * 64 + x] = sum;
}

template <int Stride>
__global__ void atomicStrided(float* out, const float* in) {
  int i = globalIndex();
  atomicAdd(&out[i * Stride], in[i]);
}

__global__ void atomicHistogram(int* out, const int* in) { atomicAdd(&out[in[globalIndex()] * 7 % 20], 1); }

__global__ void atomicWithResult(int* out, const int* in) {
  int i = globalIndex();
  out[1024 + i] = atomicExch(&out[2 * i], in[i]);
}

__global__ void atomicCounter(int* out, const int* in) { atomicAdd(out, in[globalIndex()]); }
