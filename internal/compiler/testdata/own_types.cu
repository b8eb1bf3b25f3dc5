// kernels: hash(keys, seed)
// Source written for bare NVRTC declares what <stdint.h> would, and not always as the same types.
typedef unsigned long long uint64_t;
typedef unsigned int uint;
using int8_t = char;

extern "C" __global__ void hash(uint64_t *keys, int8_t seed) {
  uint i = threadIdx.x;
  atomicAdd(&keys[i], uint64_t(seed));
}
