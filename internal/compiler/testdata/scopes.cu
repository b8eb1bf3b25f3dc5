// kernels: physics::grid::step(u), plain(), hidden(tag), internal(x), norm(v), fill(out), fill(out, value), first<float>(x)
namespace physics::grid {
using Real = double;
__global__ void step(Real *u) { u[0] = 0; }
}  // namespace physics::grid
using namespace physics;

extern "C" {
__global__ void plain(void) {}
}

namespace {
struct Tag {
  int id;
};
__global__ void hidden(Tag tag) {}
}  // namespace

static __global__ void __launch_bounds__(64, 2) internal(grid::Real *x) { *x = 1; }

// CUDA has a function of this name too.
__global__ void norm(float *v) { v[0] = fabsf(v[0]); }

__global__ void fill(Tag *out) { out->id = 0; }
__global__ void fill(int *out, int value = 1) { *out = value; }

template <class T>
__global__ void first(T *x) {
  x[0] = 1;
}
template __global__ void first<float>(float *);
