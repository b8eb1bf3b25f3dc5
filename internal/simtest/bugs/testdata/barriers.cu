// Barriers that only some of the live threads reach.

__global__ void barrierInsideIf(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int stride = 32; stride > 0; stride /= 2) {
    if (t < stride) {
      s[t] += s[t + stride];
      __syncthreads();  // want divergent-barrier
    }
  }
  if (t == 0) out[0] = s[0];
}

__global__ void barrierInsideIfFixed(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int stride = 32; stride > 0; stride /= 2) {
    if (t < stride) {
      s[t] += s[t + stride];
    }
    __syncthreads();
  }
  if (t == 0) out[0] = s[0];
}

__global__ void barrierInBothArms(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  if (t % 2 == 0) {
    s[t] = in[t];
    __syncthreads();  // want divergent-barrier
  } else {
    s[t] = -in[t];
    __syncthreads();  // want divergent-barrier
  }
  out[t] = s[t ^ 1];
}

__global__ void barrierInBothArmsFixed(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  if (t % 2 == 0) {
    s[t] = in[t];
  } else {
    s[t] = -in[t];
  }
  __syncthreads();
  out[t] = s[t ^ 1];
}

__global__ void unequalTrips(float* out, const float* in, int n) {
  __shared__ float s[128];
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    s[i] = in[i];
    __syncthreads();  // want divergent-barrier
    sum += s[i ^ 1];
  }
  out[threadIdx.x] = sum;
}

__global__ void unequalTripsFixed(float* out, const float* in, int n) {
  __shared__ float s[128];
  float sum = 0;
  for (int first = 0; first < n; first += blockDim.x) {
    int i = first + threadIdx.x;
    if (i < n) s[i] = in[i];
    __syncthreads();
    if (i < n) sum += s[i ^ 1];
  }
  out[threadIdx.x] = sum;
}

__global__ void shuffleInsideIf(float* out, const float* in, int n) {
  int t = threadIdx.x;
  float x = 0;
  if (t < n) x = __shfl_xor_sync(0xffffffff, in[t], 1);  // want divergent-barrier
  out[t] = x;
}

__global__ void shuffleInsideIfFixed(float* out, const float* in, int n) {
  int t = threadIdx.x;
  float x = 0;
  unsigned present = __ballot_sync(0xffffffff, t < n);
  if (t < n) x = __shfl_xor_sync(present, in[t], 1);
  out[t] = x;
}

__global__ void warpBarrierInsideIf(float* out, const float* in, int n) {
  __shared__ float s[32];
  int t = threadIdx.x;
  float x = 0;
  if (t < n) {
    s[t] = in[t];
    __syncwarp();  // want divergent-barrier
    x = s[t ^ 1];
  }
  out[t] = x;
}

__global__ void warpBarrierInsideIfFixed(float* out, const float* in, int n) {
  __shared__ float s[32];
  int t = threadIdx.x;
  float x = 0;
  if (t < n) {
    s[t] = in[t];
    __syncwarp((1u << n) - 1);
    x = s[t ^ 1];
  }
  out[t] = x;
}
