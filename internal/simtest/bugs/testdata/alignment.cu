// Accesses at an address that is no multiple of their size.

__global__ void oddPitch(float* out, const float* in, int pitch) {
  float4 v = *reinterpret_cast<const float4*>(in + threadIdx.x * pitch);  // want misaligned in
  out[threadIdx.x] = v.x + v.y + v.z + v.w;
}

__global__ void oddPitchFixed(float* out, const float* in, int pitch) {
  const float* row = in + threadIdx.x * pitch;
  out[threadIdx.x] = row[0] + row[1] + row[2] + row[3];
}

__global__ void wordOfThreeBytePixel(int* out, const uint8_t* pixels) {
  out[threadIdx.x] = *reinterpret_cast<const int*>(pixels + 3 * threadIdx.x) & 0xffffff;  // want misaligned pixels
}

__global__ void wordOfThreeBytePixelFixed(int* out, const uint8_t* pixels) {
  const uint8_t* p = pixels + 3 * threadIdx.x;
  out[threadIdx.x] = p[0] | p[1] << 8 | p[2] << 16;
}

// Two arrays are carved from the dynamic shared memory, and n is odd.
__global__ void doublesAfterInts(int* out, int n) {
  extern __shared__ double pool[];
  int* counts = reinterpret_cast<int*>(pool);
  double* sums = reinterpret_cast<double*>(counts + n);
  counts[threadIdx.x] = threadIdx.x;
  sums[threadIdx.x] = threadIdx.x;  // want misaligned
  __syncthreads();
  out[threadIdx.x] = counts[n - 1 - threadIdx.x];
}

__global__ void doublesAfterIntsFixed(int* out, int n) {
  extern __shared__ double pool[];
  double* sums = pool;
  int* counts = reinterpret_cast<int*>(sums + n);
  counts[threadIdx.x] = threadIdx.x;
  sums[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = counts[n - 1 - threadIdx.x];
}

__global__ void wordOfLocalBytes(int* out, const uint8_t* in, int at) {
  __align__(4) uint8_t packet[8];
  for (int k = 0; k < 8; k++) packet[k] = in[threadIdx.x + k];
  out[threadIdx.x] = *reinterpret_cast<int*>(packet + at) & 0xffff;  // want misaligned
}

__global__ void wordOfLocalBytesFixed(int* out, const uint8_t* in, int at) {
  uint8_t packet[8];
  for (int k = 0; k < 8; k++) packet[k] = in[threadIdx.x + k];
  out[threadIdx.x] = packet[at] | packet[at + 1] << 8;
}
