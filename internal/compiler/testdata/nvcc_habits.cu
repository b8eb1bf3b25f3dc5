// kernels: powers(out, x, n), fill(buffer, shape)
// notice: host code was left out: Buffer::Buffer, Buffer::operator=, Buffer::~Buffer, Shape::~Shape, Square::~Square
#include <cuda.h>

#include <type_traits>

extern "C" __device__ int printf(const char*, ...);

static_assert(CUDA_VERSION == __CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10, "");

#if CUDA_VERSION >= 9000
__global__ void powers(double* out, float x, int n) {
  static_assert(std::is_same<decltype(pow(2, n)), double>::value, "");
  static_assert(std::is_same<decltype(pow(x, 0.5)), double>::value, "");
  static_assert(std::is_same<decltype(pow(x, x)), float>::value, "");
  *out = pow(2, n) + pow(x, 0.5) + std::pow(0.5, x) + pow(x, threadIdx.x) + pow(2LL, x) + pow(x, 2) + pow(*out, n);
  printf("%f\n", *out);
}
#endif

// A kernel can take an object that only the host copies and destroys.
struct Buffer {
  Buffer(const Buffer& other) : data(other.data) {}
  Buffer& operator=(const Buffer& other);
  Buffer& operator=(const std::vector<float>& values);
  ~Buffer() { cudaFree(data); }
  float* data;
};

struct Shape {
  virtual ~Shape() {}
  float side;
};

struct Square : Shape {
  ~Square() override { puts("gone"); }
};

__global__ void fill(Buffer buffer, const Square* shape) { buffer.data[threadIdx.x] = shape->side; }
