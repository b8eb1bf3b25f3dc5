// Simulation, finance, signals and graphs.

// A body's w is its mass.
__global__ void nbody(const float4* bodies, float3* accelerations, int n, float softening) {
  extern __shared__ float4 tile[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 me = bodies[min(i, n - 1)];
  float3 pull = {0, 0, 0};
  for (int start = 0; start < n; start += blockDim.x) {
    tile[threadIdx.x] = start + threadIdx.x < n ? bodies[start + threadIdx.x] : make_float4(0, 0, 0, 0);
    __syncthreads();
#pragma unroll 4
    for (int j = 0; j < blockDim.x; j++) {
      float dx = tile[j].x - me.x, dy = tile[j].y - me.y, dz = tile[j].z - me.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
      float strength = tile[j].w * inverse * inverse * inverse;
      pull.x += dx * strength;
      pull.y += dy * strength;
      pull.z += dz * strength;
    }
    __syncthreads();
  }
  if (i < n) accelerations[i] = pull;
}

__device__ float normalBelow(float x) { return 0.5f * erfcf(-x * (float)M_SQRT1_2); }

__global__ void blackScholes(const float* spot, const float* strike, const float* years, float* call, float rate,
                             float volatility, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float spread = volatility * sqrtf(years[i]);
  float d1 = __fdividef(logf(spot[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i], spread);
  call[i] = spot[i] * normalBelow(d1) - strike[i] * __expf(-rate * years[i]) * normalBelow(d1 - spread);
}

__host__ __device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x9e3779b1u;
  x = (x ^ x >> 13) * 0x85ebca77u;
  return x ^ x >> 16;
}

// Coordinates have 11 bits, so their squares add exactly.
__global__ void monteCarloPi(unsigned* hits, int darts, unsigned seed) {
  unsigned first = seed + (blockIdx.x * blockDim.x + threadIdx.x) * darts, inside = 0;
  for (int k = 0; k < darts; k++) {
    unsigned bits = scramble(first + k);
    float x = (bits & 2047) / 2048.0f, y = (bits >> 21) / 2048.0f;
    if (x * x + y * y < 1.0f) inside++;
  }
  atomicAdd(&hits[blockIdx.x], inside);
}

__global__ void boxMuller(const float* u, const float* v, float2* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float radius = sqrtf(-2 * logf(u[i])), angle = 2 * (float)M_PI * v[i];
  out[i] = make_float2(radius * cosf(angle), radius * sinf(angle));
}

__global__ void dampedWave(const double* t, double* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = exp(-t[i]) * sin(5 * t[i]) + pow(t[i], 1.5) / log(2 + t[i]) + atan2(t[i], 2.0);
}

// One block of n/2 threads transforms n = 1 << bits points.
__global__ void fft(float2* data, int bits) {
  extern __shared__ float2 points[];
  int t = threadIdx.x, n = 1 << bits;
  for (int k = t; k < n; k += blockDim.x) points[__brev(k) >> (32 - bits)] = data[k];
  for (int half = 1; half < n; half *= 2) {
    __syncthreads();
    int k = t & (half - 1), low = 2 * (t - k) + k;
    float sine, cosine;
    sincospif(-(float)k / half, &sine, &cosine);
    float2 a = points[low], b = points[low + half];
    float2 turned = {b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
    points[low] = {a.x + turned.x, a.y + turned.y};
    points[low + half] = {a.x - turned.x, a.y - turned.y};
  }
  __syncthreads();
  for (int k = t; k < n; k += blockDim.x) data[k] = points[k];
}

__global__ void bfsStep(const int* starts, const int* targets, int* levels, const int* frontier, int size, int* next,
                        int* nextSize, int level) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= size) return;
  for (int e = starts[frontier[i]]; e < starts[frontier[i] + 1]; e++) {
    if (atomicCAS(&levels[targets[e]], -1, level) == -1) next[atomicAdd(nextSize, 1)] = targets[e];
  }
}

// One block sweeps the table's antidiagonals. Thread t has row t + 1.
__global__ void editDistance(const char* a, const char* b, int lengthB, short* table) {
  int row = threadIdx.x + 1, width = lengthB + 1;
  table[row * width] = row;
  for (int col = threadIdx.x; col < width; col += blockDim.x) table[col] = col;
  for (int diagonal = 2; diagonal <= blockDim.x + lengthB; diagonal++) {
    __syncthreads();
    int col = diagonal - row;
    if (col < 1 || col > lengthB) continue;
    short* here = &table[row * width + col];
    *here = min(here[-width - 1] + (a[row - 1] != b[col - 1]), min(here[-1], here[-width]) + 1);
  }
}
