// kernels: add_float(x, y), mul_double(x, y), marked(out), chosen(modern)
// notice: host code was left out: run_add, main
#define HD __host__ __device__ __forceinline__
#define KERNEL extern "C" __global__ void
#define JOIN(a, b) a##_##b
#define ELEMENTWISE(name, T, op) \
  __global__ void JOIN(name, T)(T * x, const T *y) { x[threadIdx.x] op y[threadIdx.x]; }
#define RUNNER(name, ...) \
  void run_##name(__VA_ARGS__) { name##_float<<<1, 32>>>(x, y); }

ELEMENTWISE(add, float, +=)
RUNNER(add, float *x, float *y)
ELEMENTWISE(mul, double, *=);

HD int twice(int x) { return 2 * x; }
KERNEL marked(int *out) { *out = twice(*out); }

#if 0
__global__ void abandoned(int *it's unfinished {
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= (1 << 9) && !defined NO_MODERN
__global__ void chosen(int *modern) {}
#else
__global__ void chosen(int *ancient) {}
#endif

int main() {}
