// Steps that the 32 lanes of a warp take together. Every lane must call them.
#pragma once

constexpr int kLanes = 32;
constexpr unsigned kAllLanes = 0xffffffff;

__device__ inline int laneIndex() { return threadIdx.x % kLanes; }
__device__ inline int warpIndex() { return threadIdx.x / kLanes; }
__device__ inline unsigned lanesBelow() { return (1u << laneIndex()) - 1; }

// The + widens bytes and shorts, which have no shuffle of their own.
template <class T>
__device__ T fromLane(T value, int lane) {
  return T(__shfl_sync(kAllLanes, +value, lane));
}

template <class T>
struct Scanned {
  T before;  // the values of the lower lanes, combined
  T total;   // the values of all lanes, combined
};

// With Add, lanes that hold 3, 1, 4, ... get before = 0, 3, 4, ...
// A lane may name the first lane of its segment. Then only the last segment below a lane counts, and the last of all.
template <class Op, class T>
__device__ Scanned<T> warpScan(T value, int firstLane = 0) {
#pragma unroll
  for (int distance = 1; distance < kLanes; distance *= 2) {
    const T lower = T(__shfl_up_sync(kAllLanes, +value, distance));
    if (laneIndex() - firstLane >= distance) value = Op::apply(lower, value);
  }
  const T before = T(__shfl_up_sync(kAllLanes, +value, 1));
  return {laneIndex() == 0 ? Op::identity() : before, fromLane(value, kLanes - 1)};
}

// Returns the bits that are set in any lane's value.
template <class T>
__device__ T warpOr(T value) {
  if constexpr (sizeof(T) == 8) {
    return T(warpOr(unsigned(value >> 32))) << 32 | warpOr(unsigned(value));
  } else {
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(kAllLanes, unsigned(value));
#else
#pragma unroll
    for (int distance = 1; distance < kLanes; distance *= 2) value |= __shfl_xor_sync(kAllLanes, +value, distance);
    return value;
#endif
  }
}

// Returns the lanes that agree with this one on whether `bit` is 0. From C++ the compiler would test it twice.
__device__ inline unsigned lanesAgreeing(unsigned bit) {
  unsigned lanes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
               : "=r"(lanes)
               : "r"(bit));
  return lanes;
}

// Returns those of `peers` whose low four bits of value equal this lane's.
__device__ inline unsigned matchNibble(unsigned peers, unsigned value) {
#pragma unroll
  for (int bit = 0; bit < 4; bit += 2) {
    // peers &= low & high, in one instruction.
    const unsigned low = lanesAgreeing(value & 1u << bit), high = lanesAgreeing(value & 2u << bit);
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(low), "r"(high));
  }
  return peers;
}

// Returns the lanes whose low byte of value equals this lane's.
// Given eight tests of one register, ptxas makes seven at once, which takes every predicate that a thread has. If
// another is live then, it gives up with "register allocation failed". So half of the tests are of another register.
__device__ inline unsigned matchByte(unsigned value) {
  unsigned high;
  asm("shr.u32 %0, %1, 4;" : "=r"(high) : "r"(value));
  return matchNibble(matchNibble(kAllLanes, value), high);
}
