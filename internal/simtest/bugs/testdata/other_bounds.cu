// Accesses outside an array in shared, local or constant memory.

// The block has 64 threads.
__global__ void sharedTooSmall(float* out, const float* in) {
  __shared__ float s[32];
  s[threadIdx.x] = in[threadIdx.x];  // want out-of-bounds s
  __syncthreads();
  out[threadIdx.x] = s[0];
}

__global__ void sharedTooSmallFixed(float* out, const float* in) {
  __shared__ float s[64];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = s[0];
}

__global__ void globalIndexInShared(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = in[i];
  __syncthreads();
  out[i] = s[i ^ 1];  // want out-of-bounds s
}

__global__ void globalIndexInSharedFixed(float* out, const float* in) {
  __shared__ float s[64];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = in[i];
  __syncthreads();
  out[i] = s[t ^ 1];
}

// The launch counts SharedBytes in elements.
__global__ void dynamicTooSmall(float* out, const float* in) {
  extern __shared__ float dynamic[];
  dynamic[threadIdx.x] = in[threadIdx.x];  // want out-of-bounds dynamic
  __syncthreads();
  out[threadIdx.x] = dynamic[0];
}

__global__ void intoTheNextArray(float* out, const float* in) {
  __shared__ float values[64], weights[64];
  int t = threadIdx.x;
  values[t] = in[t];
  weights[t] = 2;
  __syncthreads();
  out[t] = values[t + 1] * weights[63 - t];  // want out-of-bounds values
}

__global__ void intoTheNextArrayFixed(float* out, const float* in) {
  __shared__ float values[64], weights[64];
  int t = threadIdx.x;
  values[t] = in[t];
  weights[t] = 2;
  __syncthreads();
  out[t] = values[(t + 1) % 64] * weights[63 - t];
}

__global__ void localWrite(int* out, const int* in) {
  int digits[9] = {};
  for (int x = in [threadIdx.x]; x > 0; x /= 10) digits[x % 10] = 1;  // want out-of-bounds
  out[threadIdx.x] = digits[1];
}

__global__ void localWriteFixed(int* out, const int* in) {
  int digits[10] = {};
  for (int x = in [threadIdx.x]; x > 0; x /= 10) digits[x % 10] = 1;
  out[threadIdx.x] = digits[1];
}

__global__ void localRead(float* out, const float* in, int n) {
  float window[4];
  for (int k = 0; k < n; k++) window[k] = in[threadIdx.x + k];
  float sum = 0;
  for (int k = 0; k <= n; k++) sum += window[k];  // want out-of-bounds
  out[threadIdx.x] = sum;
}

__global__ void localReadFixed(float* out, const float* in, int n) {
  float window[4];
  for (int k = 0; k < n; k++) window[k] = in[threadIdx.x + k];
  float sum = 0;
  for (int k = 0; k < n; k++) sum += window[k];
  out[threadIdx.x] = sum;
}

__constant__ float taps[3] = {1, 2, 1};

__global__ void constantRead(float* out, const float* in, int n) {
  float sum = 0;
  for (int k = 0; k <= n; k++) sum += taps[k] * in[threadIdx.x + k];  // want out-of-bounds taps
  out[threadIdx.x] = sum;
}

__global__ void constantReadFixed(float* out, const float* in, int n) {
  float sum = 0;
  for (int k = 0; k < n; k++) sum += taps[k] * in[threadIdx.x + k];
  out[threadIdx.x] = sum;
}
