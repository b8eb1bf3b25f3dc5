// IEEE half precision. Sums, products and fused multiply-adds use the device's own half instructions.
#pragma once

#include <gpunb/float16.h>

__device__ inline unsigned short gpunb_round_to_half(float x) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}

__device__ inline unsigned short gpunb_round_to_half(double x) {
  unsigned short bits;
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(x));
  return bits;
}

__device__ inline float gpunb_widen_half(unsigned short bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
  return x;
}

GPUNB_FLOAT16_TYPES(__half, __half2, gpunb_round_to_half, gpunb_widen_half);
using half = __half;
using half2 = __half2;

#define GPUNB_HALF_INSTRUCTION(name, opcode)                                                \
  __device__ inline __half name(__half a, __half b) {                                       \
    asm(opcode ".f16 %0, %1, %2;" : "=h"(a.bits) : "h"(a.bits), "h"(b.bits));               \
    return a;                                                                               \
  }                                                                                         \
  __device__ inline __half2 name##2(__half2 a, __half2 b) {                                 \
    unsigned word;                                                                          \
    asm(opcode ".f16x2 %0, %1, %2;" : "=r"(word) : "r"(gpunb_pack(a)), "r"(gpunb_pack(b))); \
    return gpunb_unpack<__half2>(word);                                                     \
  }
GPUNB_HALF_INSTRUCTION(__hadd, "add")
GPUNB_HALF_INSTRUCTION(__hsub, "sub")
GPUNB_HALF_INSTRUCTION(__hmul, "mul")
#undef GPUNB_HALF_INSTRUCTION

__device__ inline __half __hfma(__half a, __half b, __half c) {
  asm("fma.rn.f16 %0, %1, %2, %3;" : "=h"(a.bits) : "h"(a.bits), "h"(b.bits), "h"(c.bits));
  return a;
}

__device__ inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
  unsigned word;
  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(word) : "r"(gpunb_pack(a)), "r"(gpunb_pack(b)), "r"(gpunb_pack(c)));
  return gpunb_unpack<__half2>(word);
}

GPUNB_FLOAT16_LIBRARY(__half, __half2)

__device__ inline __half __float2half(float x) { return x; }
__device__ inline __half __float2half_rn(float x) { return x; }
__device__ inline __half __double2half(double x) { return x; }
__device__ inline __half __int2half_rn(int x) { return x; }
__device__ inline float __half2float(__half a) { return a; }
__device__ inline int __half2int_rn(__half a) { return __float2int_rn(a); }
__device__ inline unsigned short __half_as_ushort(__half a) { return a.bits; }
__device__ inline __half __ushort_as_half(unsigned short bits) { return gpunb_unpack<__half2>(bits).x; }

__device__ inline __half2 make_half2(__half x, __half y) { return {x, y}; }
__device__ inline __half2 __halves2half2(__half x, __half y) { return {x, y}; }
__device__ inline __half2 __half2half2(__half a) { return {a, a}; }
__device__ inline __half2 __float2half2_rn(float x) { return {x, x}; }
__device__ inline __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
__device__ inline __half2 __float22half2_rn(float2 a) { return {a.x, a.y}; }
__device__ inline float2 __half22float2(__half2 a) { return {a.x, a.y}; }
__device__ inline __half __low2half(__half2 a) { return a.x; }
__device__ inline __half __high2half(__half2 a) { return a.y; }

__device__ inline __half atomicAdd(__half* address, __half a) {
  asm volatile("atom.add.noftz.f16 %0, [%1], %2;" : "=h"(a.bits) : "l"(address), "h"(a.bits) : "memory");
  return a;
}

__device__ inline __half2 atomicAdd(__half2* address, __half2 a) {
  unsigned word;
  asm volatile("atom.add.noftz.f16x2 %0, [%1], %2;" : "=r"(word) : "l"(address), "r"(gpunb_pack(a)) : "memory");
  return gpunb_unpack<__half2>(word);
}
