// Accesses outside an array in global memory.

__global__ void missingGuard(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * i;  // want out-of-bounds out
}

__global__ void missingGuardFixed(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * i;
}

__global__ void offByOne(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) out[i] = 2 * i;  // want out-of-bounds out
}

__global__ void offByOneFixed(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * i;
}

__global__ void negativeIndex(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] - in[i - 1];  // want out-of-bounds in
}

__global__ void negativeIndexFixed(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] - (i > 0 ? in[i - 1] : 0);
}

__global__ void haloPastTheEnd(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int j = max(i - 2, 0); j <= i + 2; j++) sum += in[j];  // want out-of-bounds in
  out[i] = sum;
}

__global__ void haloPastTheEndFixed(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int j = max(i - 2, 0); j <= min(i + 2, n - 1); j++) sum += in[j];
  out[i] = sum;
}

__global__ void wrongPitch(float* out, const float* in, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[y * height + x];  // want out-of-bounds in
}

__global__ void wrongPitchFixed(float* out, const float* in, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[y * width + x];
}

__global__ void unguardedTiles(float* c, const float* a, const float* b, int n) {
  __shared__ float tileA[4][4], tileB[4][4];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 4 + x, row = blockIdx.y * 4 + y;
  float sum = 0;
  for (int first = 0; first < n; first += 4) {
    tileA[y][x] = a[row * n + first + x];       // want out-of-bounds a
    tileB[y][x] = b[(first + y) * n + column];  // want out-of-bounds b
    __syncthreads();
    for (int k = 0; k < 4; k++) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

__global__ void unguardedTilesFixed(float* c, const float* a, const float* b, int n) {
  __shared__ float tileA[4][4], tileB[4][4];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 4 + x, row = blockIdx.y * 4 + y;
  float sum = 0;
  for (int first = 0; first < n; first += 4) {
    tileA[y][x] = row < n && first + x < n ? a[row * n + first + x] : 0;
    tileB[y][x] = first + y < n && column < n ? b[(first + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < 4; k++) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

// The array is a view, and is given the length of the whole.
__global__ void pastTheView(float* part, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) part[i] = 2 * i;  // want out-of-bounds part
}

__global__ void nullPointer(float* out, const float* bias, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i + bias[i];  // want out-of-bounds
}

__global__ void nullPointerFixed(float* out, const float* bias, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i + (bias ? bias[i] : 0);
}

// The optimiser moves the read under the guard.
__global__ void readBeforeGuard(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = in[i];  // want out-of-bounds in
  if (i < n) out[i] = x;
}

__global__ void readBeforeGuardFixed(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// The optimiser deletes the read.
__global__ void unusedRead(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = in[i];
  float next = in[i + 1];  // want out-of-bounds in
  next = x;
  out[i] = next;
}

__global__ void unusedReadFixed(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

__global__ void binPastTheLast(int* bins, const int* in) {
  atomicAdd(&bins[in[threadIdx.x] / 8], 1);  // want out-of-bounds bins
}

__global__ void binPastTheLastFixed(int* bins, const int* in) { atomicAdd(&bins[(in[threadIdx.x] - 1) / 8], 1); }

__global__ void vectorsCountedAsFloats(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) reinterpret_cast<float4*>(out)[i] = make_float4(0, 1, 2, 3);  // want out-of-bounds out
}

__global__ void vectorsCountedAsFloatsFixed(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 4) reinterpret_cast<float4*>(out)[i] = make_float4(0, 1, 2, 3);
}
