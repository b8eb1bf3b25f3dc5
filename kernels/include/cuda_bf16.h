// bfloat16, the top half of a float. Arithmetic is done in float and rounded, which works on every card.
#pragma once

#include <gpunb/float16.h>

// Rounds to the nearest, and a tie to the even one.
__device__ inline unsigned short gpunb_round_to_bfloat16(float x) {
  unsigned word = __float_as_uint(x);
  return isnan(x) ? 0x7fff : (word + 0x7fff + (word >> 16 & 1)) >> 16;
}

// Marking an inexact float in its last bit keeps the second rounding from seeing a false tie.
__device__ inline unsigned short gpunb_round_to_bfloat16(double x) {
  float truncated = __double2float_rz(x);
  return gpunb_round_to_bfloat16(__uint_as_float(__float_as_uint(truncated) | (truncated != x)));
}

__device__ inline float gpunb_widen_bfloat16(unsigned short bits) { return __uint_as_float(unsigned(bits) << 16); }

GPUNB_FLOAT16_TYPES(__nv_bfloat16, __nv_bfloat162, gpunb_round_to_bfloat16, gpunb_widen_bfloat16);
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#define GPUNB_BFLOAT16_ARITHMETIC(name, op)                                                         \
  __device__ inline nv_bfloat16 name(nv_bfloat16 a, nv_bfloat16 b) { return float(a) op float(b); } \
  __device__ inline nv_bfloat162 name##2(nv_bfloat162 a, nv_bfloat162 b) { return {name(a.x, b.x), name(a.y, b.y)}; }
GPUNB_BFLOAT16_ARITHMETIC(__hadd, +)
GPUNB_BFLOAT16_ARITHMETIC(__hsub, -)
GPUNB_BFLOAT16_ARITHMETIC(__hmul, *)
#undef GPUNB_BFLOAT16_ARITHMETIC

__device__ inline nv_bfloat16 __hfma(nv_bfloat16 a, nv_bfloat16 b, nv_bfloat16 c) { return fmaf(a, b, c); }
__device__ inline nv_bfloat162 __hfma2(nv_bfloat162 a, nv_bfloat162 b, nv_bfloat162 c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}

GPUNB_FLOAT16_LIBRARY(nv_bfloat16, nv_bfloat162)

__device__ inline nv_bfloat16 __float2bfloat16(float x) { return x; }
__device__ inline nv_bfloat16 __float2bfloat16_rn(float x) { return x; }
__device__ inline nv_bfloat16 __double2bfloat16(double x) { return x; }
__device__ inline float __bfloat162float(nv_bfloat16 a) { return a; }
__device__ inline unsigned short __bfloat16_as_ushort(nv_bfloat16 a) { return a.bits; }
__device__ inline nv_bfloat16 __ushort_as_bfloat16(unsigned short bits) { return gpunb_unpack<nv_bfloat162>(bits).x; }

__device__ inline nv_bfloat162 make_bfloat162(nv_bfloat16 x, nv_bfloat16 y) { return {x, y}; }
__device__ inline nv_bfloat162 __halves2bfloat162(nv_bfloat16 x, nv_bfloat16 y) { return {x, y}; }
__device__ inline nv_bfloat162 __float2bfloat162_rn(float x) { return {x, x}; }
__device__ inline nv_bfloat162 __floats2bfloat162_rn(float x, float y) { return {x, y}; }
__device__ inline float2 __bfloat1622float2(nv_bfloat162 a) { return {a.x, a.y}; }
__device__ inline nv_bfloat16 __low2bfloat16(nv_bfloat162 a) { return a.x; }
__device__ inline nv_bfloat16 __high2bfloat16(nv_bfloat162 a) { return a.y; }
