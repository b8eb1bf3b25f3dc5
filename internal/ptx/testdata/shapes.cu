// Variables whose shapes the debugging information gives.
struct Point {
  float x, y, z;
};
typedef double Row[3];
enum class Small : char { kOne };

__constant__ const volatile Row weights[2] = {};
__device__ int counter;
namespace deep {
__device__ Point* pointers[5];
}
template <int N>
struct Holder {
  static __device__ __noinline__ int pick(int i) {
    short ofMember[N] = {};
    return ofMember[i];
  }
};

__device__ __forceinline__ int inlined(int i) {
  char ofInlined[7] = {};
  return ofInlined[i];
}

template <int N>
__device__ __forceinline__ float staged(int i) {
  __shared__ float stage[N][2];
  return stage[i][i];
}

static __device__ int fromStatic(int i) {
  static __shared__ short ofStatic[3][3];
  return ofStatic[i][i];
}

extern "C" __global__ void plain(int i, int* out) {
  __shared__ __align__(16) int tile[17][4], flag;
  {
    __shared__ char tile[2][5];
    *out = tile[i][i];
  }
  *out += tile[i][i] + flag + staged<3>(i) + fromStatic(i);
}

__global__ void k(Point byValue, int i, float* out) {
  __shared__ float tile[4][17];
  extern __shared__ Point open[];
  Small smalls[6] = {};
  {
    const Point nested[2][2] = {};
    *out = nested[i][i].x;
  }
  int single = 0;
  atomicAdd(out, (&single)[i] + (&byValue.x)[i] + int(smalls[i]) + inlined(i) + Holder<9>::pick(i));
  *out += tile[i][i] + open[i].y + weights[i][i] + counter + deep::pointers[i]->x;
}
