// One thread, one element.

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

__global__ void saxpy(int n, float a, const float* __restrict__ x, float* __restrict__ y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] = a * x[i] + y[i];
}

__global__ void addRowVector(float* matrix, const float* bias, size_t rows, size_t cols) {
  size_t col = blockIdx.x * blockDim.x + threadIdx.x;
  size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  matrix[row * cols + col] += __ldg(&bias[col]);
}

__global__ void horner(const double* coefficients, int degree, const double* x, double* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double value = coefficients[degree];
  for (int k = degree - 1; k >= 0; --k) value = value * x[i] + coefficients[k];
  y[i] = value;
}

__global__ void rootOfRatio(const float* a, const float* b, float* out, unsigned n) {
  unsigned i = threadIdx.x + blockDim.x * blockIdx.x;
  if (i < n) out[i] = copysignf(sqrtf(fabsf(a[i]) / b[i]), a[i]);
}

__global__ void reverseInPlace(short* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 2) {
    short kept = data[i];
    data[i] = data[n - 1 - i];
    data[n - 1 - i] = kept;
  }
}

__global__ void collatzSteps(unsigned short* steps, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned short count = 0;
  for (unsigned long long x = i + 1; x != 1; count++) x = x % 2 ? 3 * x + 1 : x / 2;
  steps[i] = count;
}

__global__ void bitCounts(const unsigned* in, uchar4* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = make_uchar4(__popc(in[i]), __clz(in[i]), __ffs(in[i]), __brev(in[i]) >> 24);
}

__global__ void quantize(const float* in, signed char* out, float scale, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = max(-128, min(127, __float2int_rn(in[i] * scale)));
}

__global__ void caesar(char* text, int length, int shift) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= length) return;
  char c = text[i];
  if (c >= 'a' && c <= 'z') {
    text[i] = 'a' + (c - 'a' + shift) % 26;
  } else if (c >= 'A' && c <= 'Z') {
    text[i] = 'A' + (c - 'A' + shift) % 26;
  }
}

__global__ void markPrimes(bool* isPrime, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= n) return;
  bool prime = x >= 2;
  for (int d = 2; d * d <= x; d++) {
    if (x % d == 0) {
      prime = false;
      break;
    }
  }
  isPrime[x] = prime;
}
