// Kernels that make the keys to sort, and one that compares results. Each has a thread for each element.

// Returns a uniform word that depends only on the element and on which of its draws this is.
__device__ unsigned draw(unsigned i, unsigned which = 0) {
  unsigned long long x = ((static_cast<unsigned long long>(which) << 32 | i) + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x >> 32;
}

// Returns a draw as a number in (0, 1).
__device__ double fraction(unsigned i, unsigned which = 0) { return (draw(i, which) + 0.5) * 0x1p-32; }

// Spreads n keys over the whole range in order, each at a random place in its own share.
__device__ unsigned ascending(unsigned i, int n) { return (static_cast<unsigned long long>(i) << 32 | draw(i)) / n; }

template <class Key, class Make>
__device__ void fill(Key* keys, int n, Make make) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) keys[i] = make(i);
}

// Key k comes about 1/k times as often as key 1.
__global__ void zipf(unsigned* keys, int n) {
  fill(keys, n, [](unsigned i) { return static_cast<unsigned>(exp2(32 * fraction(i))); });
}

__global__ void few(unsigned* keys, int n) {
  fill(keys, n, [](unsigned i) { return draw(draw(i) % 16, 1); });
}

__global__ void equal(unsigned* keys, int n) {
  fill(keys, n, [](unsigned) { return draw(0); });
}

__global__ void sorted(unsigned* keys, int n) {
  fill(keys, n, [=](unsigned i) { return ascending(i, n); });
}

__global__ void reversed(unsigned* keys, int n) {
  fill(keys, n, [=](unsigned i) { return ascending(n - 1 - i, n); });
}

// Each bit is set in one key of 16.
__global__ void entropy(unsigned* keys, int n) {
  fill(keys, n, [](unsigned i) { return draw(i, 0) & draw(i, 1) & draw(i, 2) & draw(i, 3); });
}

__global__ void bucket(unsigned* keys, int n) {
  fill(keys, n, [](unsigned i) { return fraction(i, 1) < 0.9 ? 0x5a3c0000 | draw(i) >> 16 : draw(i); });
}

// Box and Muller's method. No key is a zero of either sign, which two right sorts could put in different orders.
__global__ void normal(float* keys, int n) {
  fill(keys, n, [](unsigned i) { return sqrt(-2 * log(fraction(i))) * cospi(2 * fraction(i, 1)); });
}

// Lowers *first to the first place where two arrays differ.
__global__ void compareWords(const unsigned* a, const unsigned* b, int n, unsigned* first) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && a[i] != b[i]) atomicMin(first, i);
}
