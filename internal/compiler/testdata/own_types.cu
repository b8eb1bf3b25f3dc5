// kernels: hash(keys, seed)
// Source written for bare NVRTC declares what <stdint.h> would, and not always as the same types.
typedef unsigned long long uint64_t;
typedef unsigned int uint;
using int8_t = char;
#define M_PI 3.14159f

extern "C" __global__ void hash(uint64_t *keys, int8_t seed) {
  uint i = threadIdx.x;
  atomicAdd(&keys[i], uint64_t(seed));
}
