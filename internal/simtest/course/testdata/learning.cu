// Machine learning, and half precision.
#include <cuda_fp16.h>

// Every thread of the block gets the result.
template <class Combine>
__device__ float acrossBlock(float value, Combine combine) {
  __shared__ float ofWarp[32];
  for (int bit = 16; bit > 0; bit >>= 1) value = combine(value, __shfl_xor_sync(0xffffffff, value, bit));
  if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = value;
  __syncthreads();
  value = ofWarp[0];
  for (int warp = 1; warp < blockDim.x / 32; warp++) value = combine(value, ofWarp[warp]);
  __syncthreads();
  return value;
}

struct Plus {
  __device__ float operator()(float a, float b) const { return a + b; }
};

__global__ void softmax(const float* in, float* out, int cols) {
  in += blockIdx.x * cols;
  out += blockIdx.x * cols;
  float highest = -INFINITY, sum = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) highest = fmaxf(highest, in[c]);
  highest = acrossBlock(highest, [](float a, float b) { return fmaxf(a, b); });
  for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += out[c] = expf(in[c] - highest);
  sum = acrossBlock(sum, Plus());
  for (int c = threadIdx.x; c < cols; c += blockDim.x) out[c] /= sum;
}

__global__ void layerNorm(const float* in, const float* gain, const float* bias, float* out, int cols) {
  const float* row = in + blockIdx.x * cols;
  float sum = 0, squares = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += row[c];
  float mean = acrossBlock(sum, Plus()) / cols;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) squares += (row[c] - mean) * (row[c] - mean);
  float scale = rsqrtf(acrossBlock(squares, Plus()) / cols + 1e-5f);
  for (int c = threadIdx.x; c < cols; c += blockDim.x) {
    out[blockIdx.x * cols + c] = (row[c] - mean) * scale * gain[c] + bias[c];
  }
}

__global__ void gelu(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 0.5f * in[i] * (1 + tanhf(0.7978846f * (in[i] + 0.044715f * powf(in[i], 3))));
}

__global__ void kmeansStep(const float2* points, int n, const float2* centres, int k, uchar* labels, float2* sums,
                           int* counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float2 p = points[i];
  float least = FLT_MAX;
  int nearest = 0;
  for (int c = 0; c < k; c++) {
    float dx = p.x - centres[c].x, dy = p.y - centres[c].y, distance = dx * dx + dy * dy;
    if (distance < least) least = distance, nearest = c;
  }
  labels[i] = nearest;
  atomicAdd(&sums[nearest].x, p.x);
  atomicAdd(&sums[nearest].y, p.y);
  atomicAdd(&counts[nearest], 1);
}

__global__ void toHalf(const float* in, half* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = __float2half(in[i]);
}

__global__ void halfAxpy(float a, const half* x, const half* y, float* out, int n) {
  int pair = blockIdx.x * blockDim.x + threadIdx.x;
  if (2 * pair + 1 < n) {
    half2 sum = __hfma2(__float2half2_rn(a), ((const half2*)x)[pair], ((const half2*)y)[pair]);
    ((float2*)out)[pair] = __half22float2(sum);
  } else if (2 * pair < n) {
    out[n - 1] = __half2float(__hfma(__float2half(a), x[n - 1], y[n - 1]));
  }
}

// Products are halves, and their sum is a float.
__global__ void halfDenseRelu(const half* weights, const half* x, float* out, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int c = 0; c < cols; c++) sum += __half2float(weights[row * cols + c] * x[c]);
  out[row] = fmaxf(sum, 0);
}
