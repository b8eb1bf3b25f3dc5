// CUDPP's generator. A thread hashes its own place in the grid that CUDPP would launch, and gets four words.
// It must match internal/host/random_md5.go bit for bit.
#include "pack.cuh"

// One round of 16 steps. Step i takes word First + i * Stride of the message, and the rotations go round by four.
template <int First, int Stride, int... Rotations, class Mix>
__device__ void md5Round(Pack<unsigned>& state, const unsigned (&message)[16], Mix mix) {
  constexpr int kRotations[] = {Rotations...};
#pragma unroll
  for (int i = 0; i < 16; i++) {
    const auto [a, b, c, d] = state.items;
    const unsigned sum = a + mix(b, c, d) + message[(First + i * Stride) % 16];
    state = {b, c, d, b + __funnelshift_l(sum, sum, kRotations[i % 4])};
  }
}

// Lanes come in groups of 128, unless there is only one group.
__global__ void randMD5(unsigned* out, Index n, unsigned seed, unsigned groupLanes) {
  const Index lane = globalThread();
  unsigned message[16] = {unsigned(lane % 128), 0, 0, 0x80000000, unsigned(lane / 128), 0, 0, groupLanes};
  message[15] = 128;
#pragma unroll
  for (int i = 0; i < 16; i++) message[i] ^= seed;

  const Pack<unsigned> initial = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  Pack<unsigned> state = initial;
  const auto byLast = [](unsigned b, unsigned c, unsigned d) { return (b & d) | (c & ~d); };
  md5Round<0, 1, 7, 12, 17, 22>(state, message, [](unsigned b, unsigned c, unsigned d) { return (b & c) | (~b & d); });
  md5Round<1, 5, 5, 9, 14, 20>(state, message, byLast);
  md5Round<5, 3, 4, 11, 16, 23>(state, message, [](unsigned b, unsigned c, unsigned d) { return b ^ c ^ d; });
  md5Round<0, 7, 6, 10, 15, 21>(state, message, byLast);
#pragma unroll
  for (int i = 0; i < 4; i++) state.items[i] += initial.items[i];

  if (wholePacks(out, lane + 1, n)) {
    storePack(out, lane, state);
  } else {
    storeGuarded(out, lane, n, state);
  }
}
