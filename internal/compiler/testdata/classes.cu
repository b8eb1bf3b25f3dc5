// kernels: scale(m, by), trace(spheres, image)
// notice: host code was left out: Timer, stopwatch, Matrix::Matrix, Matrix::~Matrix, Matrix::live, Matrix::print, Matrix::operator<<, live, operator<<, names, title, report and 1 more
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

using namespace std;
using namespace std::chrono;
using std::cout;
using Clock = std::chrono::steady_clock;
typedef std::vector<float> Floats;

class Timer {
 public:
  Timer() : start_{Clock::now()}, laps_(0) {}
  double seconds() const { return duration<double>(Clock::now() - start_).count(); }

 private:
  Clock::time_point start_;
  int laps_;
} stopwatch;

struct Matrix {
  int rows, cols;
  float *cells;
  Matrix(int r, int c) : rows(r), cols(c) { cudaMallocManaged(&cells, r * c * sizeof(float)); }
  ~Matrix() { cudaFree(cells); }
  static int live;
  void print(std::ostream &out) const;
  __host__ __device__ float &operator()(int r, int c) { return cells[r * cols + c]; }
  friend std::ostream &operator<<(std::ostream &, const Matrix &);
};

int Matrix::live = 0;
void Matrix::print(std::ostream &out) const { out << rows; }
ostream &operator<<(ostream &out, const Floats &xs) { return out << xs.size(); }

std::vector<std::string> names = {"a", "b"};
const char *title = R"(not a brace: } ")";

constexpr int square(int x) { return x * x; }
enum { kSpheres = square(4) };
typedef struct {
  float3 centre;
  float radius;
} Sphere;

__global__ void scale(Matrix m, float by) { m(threadIdx.y, threadIdx.x) *= by; }

__global__ void trace(const Sphere spheres[kSpheres], uchar4 *image) {
  struct Hit {
    float depth() const { return 1; }
  } hit;
  image[threadIdx.x].x = spheres[threadIdx.x % kSpheres].radius * hit.depth();
}

template <typename T, int Width = (4 > 2 ? 4 : 2)>
auto report(const std::vector<T> &xs) -> std::pair<T, int> {
  return {xs[0], Width};
}

int main() try {
  auto onDevice = [] __device__(int i) { return threadIdx.x + i; };
  scale<<<1, dim3(4, 4)>>>(Matrix(4, 4), 2);
} catch (...) {
  return 1;
}
