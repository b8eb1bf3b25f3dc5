// Races in shared memory.

__global__ void noBarrierAfterLoading(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[t];        // want race
  out[t] = s[63 - t];  // want race
}

__global__ void noBarrierAfterLoadingFixed(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  out[t] = s[63 - t];
}

__global__ void noBarrierAfterBroadcast(float* out, const float* in) {
  __shared__ float scale;
  if (threadIdx.x == 0) scale = in[1];         // want race
  out[threadIdx.x] = scale * in[threadIdx.x];  // want race
}

__global__ void noBarrierAfterBroadcastFixed(float* out, const float* in) {
  __shared__ float scale;
  if (threadIdx.x == 0) scale = in[1];
  __syncthreads();
  out[threadIdx.x] = scale * in[threadIdx.x];
}

__global__ void noBarrierBeforeRefill(float* c, const float* a, const float* b, int n) {
  __shared__ float tileA[8][8], tileB[8][8];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 8 + x, row = blockIdx.y * 8 + y;
  float sum = 0;
  for (int first = 0; first < n; first += 8) {
    tileA[y][x] = a[row * n + first + x];       // want race#a
    tileB[y][x] = b[(first + y) * n + column];  // want race#b
    __syncthreads();
    for (int k = 0; k < 8; k++) sum += tileA[y][k] * tileB[k][x];  // want race#a; race#b
  }
  c[row * n + column] = sum;
}

__global__ void noBarrierBeforeRefillFixed(float* c, const float* a, const float* b, int n) {
  __shared__ float tileA[8][8], tileB[8][8];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 8 + x, row = blockIdx.y * 8 + y;
  float sum = 0;
  for (int first = 0; first < n; first += 8) {
    tileA[y][x] = a[row * n + first + x];
    tileB[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 8; k++) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void noBarrierInReduction(float* out, const float* in) {
  __shared__ float s[128];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int stride = 64; stride > 0; stride /= 2) {
    if (t < stride) s[t] += s[t + stride];  // want race
  }
  if (t == 0) out[0] = s[0];
}

__global__ void noBarrierInReductionFixed(float* out, const float* in) {
  __shared__ float s[128];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int stride = 64; stride > 0; stride /= 2) {
    if (t < stride) s[t] += s[t + stride];
    __syncthreads();
  }
  if (t == 0) out[0] = s[0];
}

__global__ void everyThreadWrites(float* out, const float* in) {
  __shared__ float first;
  first = in[threadIdx.x];  // want race
  __syncthreads();
  out[threadIdx.x] = first;
}

__global__ void everyThreadWritesFixed(float* out, const float* in) {
  __shared__ float first;
  first = in[0];
  __syncthreads();
  out[threadIdx.x] = first;
}

__global__ void scanInPlace(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int d = 1; d < 64; d *= 2) {
    if (t >= d) s[t] += s[t - d];  // want race
    __syncthreads();
  }
  out[t] = s[t];
}

__global__ void scanInPlaceFixed(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int d = 1; d < 64; d *= 2) {
    float left = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += left;
    __syncthreads();
  }
  out[t] = s[t];
}

__global__ void warpInLockstep(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  if (t >= 32) return;
  for (int stride = 32; stride > 0; stride /= 2) {
    s[t] += s[t + stride];  // want race
  }
  if (t == 0) out[0] = s[0];
}

__global__ void warpInLockstepFixed(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  if (t >= 32) return;
  for (int stride = 32; stride > 0; stride /= 2) {
    float other = s[t + stride];
    __syncwarp();
    s[t] += other;
    __syncwarp();
  }
  if (t == 0) out[0] = s[0];
}

__global__ void volatileWarpInLockstep(float* out, const float* in) {
  __shared__ volatile float s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  if (t >= 32) return;
  for (int stride = 32; stride > 0; stride /= 2) {
    s[t] += s[t + stride];  // want race
  }
  if (t == 0) out[0] = s[0];
}

__global__ void volatileWarpInLockstepFixed(float* out, const float* in) {
  __shared__ volatile float s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  if (t >= 32) return;
  for (int stride = 32; stride > 0; stride /= 2) {
    float other = s[t + stride];
    __syncwarp();
    s[t] += other;
    __syncwarp();
  }
  if (t == 0) out[0] = s[0];
}

__global__ void warpBarrierForBlock(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[t];  // want race
  __syncwarp();
  out[t] = s[63 - t];  // want race
}

__global__ void warpBarrierForBlockFixed(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  out[t] = s[63 - t];
}

__global__ void shuffleForBarrier(float* out, const float* in) {
  __shared__ float s[32];
  int t = threadIdx.x;
  s[t] = in[t];  // want race
  float first = __shfl_sync(0xffffffff, in[t], 0);
  out[t] = first * s[31 - t];  // want race
}

__global__ void shuffleForBarrierFixed(float* out, const float* in) {
  __shared__ float s[32];
  int t = threadIdx.x;
  s[t] = in[t];
  float first = __shfl_sync(0xffffffff, in[t], 0);
  __syncwarp();
  out[t] = first * s[31 - t];
}

__global__ void histogramWithoutAtomics(int* out, const int* in) {
  __shared__ int bins[8];
  int t = threadIdx.x;
  if (t < 8) bins[t] = 0;
  __syncthreads();
  bins[in[t] % 8]++;  // want race
  __syncthreads();
  if (t < 8) out[t] = bins[t];
}

__global__ void histogramWithoutAtomicsFixed(int* out, const int* in) {
  __shared__ int bins[8];
  int t = threadIdx.x;
  if (t < 8) bins[t] = 0;
  __syncthreads();
  atomicAdd(&bins[in[t] % 8], 1);
  __syncthreads();
  if (t < 8) out[t] = bins[t];
}

__global__ void histogramReadTooSoon(int* out, const int* in) {
  __shared__ int bins[8];
  int t = threadIdx.x;
  if (t < 8) bins[t] = 0;
  __syncthreads();
  atomicAdd(&bins[in[t] % 8], 1);  // want race
  if (t < 8) out[t] = bins[t];     // want race
}

__global__ void histogramReadTooSoonFixed(int* out, const int* in) {
  __shared__ int bins[8];
  int t = threadIdx.x;
  if (t < 8) bins[t] = 0;
  __syncthreads();
  atomicAdd(&bins[in[t] % 8], 1);
  __syncthreads();
  if (t < 8) out[t] = bins[t];
}

// Neighbours write different bytes of one word, which alone is no race.
__global__ void shiftBytes(int* out, const uint8_t* in) {
  __shared__ uint8_t s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  uint8_t next = s[(t + 1) % 64];  // want race
  s[t] = next;                     // want race
  __syncthreads();
  out[t] = s[t];
}

__global__ void shiftBytesFixed(int* out, const uint8_t* in) {
  __shared__ uint8_t s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  uint8_t next = s[(t + 1) % 64];
  __syncthreads();
  s[t] = next;
  __syncthreads();
  out[t] = s[t];
}
