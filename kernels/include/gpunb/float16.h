// What __half and __nv_bfloat16 have in common.
#pragma once

// Defines a 16-bit float and its pair. `round` turns a float or a double into its bits, and `widen` turns them back.
#define GPUNB_FLOAT16_TYPES(One, Two, round, widen)           \
  struct __align__(2) One {                                   \
    unsigned short bits;                                      \
    One() = default;                                          \
    __device__ One(float x) : bits(round(x)) {}               \
    __device__ One(double x) : bits(round(x)) {}              \
    template <class Integer, class = decltype(Integer() % 2)> \
    __device__ One(Integer x) : One(double(x)) {}             \
    __device__ operator float() const { return widen(bits); } \
  };                                                          \
  struct __align__(4) Two {                                   \
    One x, y;                                                 \
    Two() = default;                                          \
    __device__ Two(One low, One high) : x(low), y(high) {}    \
  }

// Defines an operator, in terms of the intrinsic that does its work.
#define GPUNB_FLOAT16_OPERATOR(Type, op, intrinsic)                              \
  __device__ inline Type operator op(Type a, Type b) { return intrinsic(a, b); } \
  __device__ inline Type& operator op## = (Type & a, Type b) { return a = intrinsic(a, b); }

#define GPUNB_FLOAT16_COMPARISON(One, op, intrinsic)                              \
  __device__ inline bool intrinsic(One a, One b) { return float(a) op float(b); } \
  __device__ inline bool operator op(One a, One b) { return intrinsic(a, b); }

#define GPUNB_FLOAT16_FUNCTION(One, name, in_float) \
  __device__ inline One name(One a) { return in_float(float(a)); }

// Operand is the type that CUDA's own overloads take. With any other, a shuffle of a float would be ambiguous.
#define GPUNB_FLOAT16_SHUFFLE(One, Two, name, Operand)                                 \
  __device__ inline One name(unsigned lanes, One a, Operand operand, int width = 32) { \
    a.bits = name(lanes, unsigned(a.bits), operand, width);                            \
    return a;                                                                          \
  }                                                                                    \
  __device__ inline Two name(unsigned lanes, Two a, Operand operand, int width = 32) { \
    return gpunb_unpack<Two>(name(lanes, gpunb_pack(a), operand, width));              \
  }

template <class Two>
__device__ unsigned gpunb_pack(Two pair) {
  return pair.x.bits | unsigned(pair.y.bits) << 16;
}

template <class Two>
__device__ Two gpunb_unpack(unsigned word) {
  Two pair;
  pair.x.bits = word;
  pair.y.bits = word >> 16;
  return pair;
}

// Defines all that follows from __hadd, __hsub, __hmul and their forms for pairs.
#define GPUNB_FLOAT16_LIBRARY(One, Two)                                                                                \
  __device__ inline One __hdiv(One a, One b) { return float(a) / float(b); }                                           \
  __device__ inline Two __h2div(Two a, Two b) { return {__hdiv(a.x, b.x), __hdiv(a.y, b.y)}; }                         \
  __device__ inline One __hneg(One a) { return -float(a); }                                                            \
  __device__ inline Two __hneg2(Two a) { return {__hneg(a.x), __hneg(a.y)}; }                                          \
  __device__ inline One operator-(One a) { return __hneg(a); }                                                         \
  __device__ inline Two operator-(Two a) { return __hneg2(a); }                                                        \
  __device__ inline One __hmax(One a, One b) { return fmaxf(a, b); }                                                   \
  __device__ inline One __hmin(One a, One b) { return fminf(a, b); }                                                   \
  __device__ inline Two __hmax2(Two a, Two b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }                         \
  __device__ inline Two __hmin2(Two a, Two b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }                         \
  __device__ inline bool __hisnan(One a) { return isnan(float(a)); }                                                   \
  __device__ inline float __low2float(Two a) { return a.x; }                                                           \
  __device__ inline float __high2float(Two a) { return a.y; }                                                          \
  __device__ inline One __ldg(const One* p) {                                                                          \
    One a;                                                                                                             \
    a.bits = __ldg(&p->bits);                                                                                          \
    return a;                                                                                                          \
  }                                                                                                                    \
  __device__ inline Two __ldg(const Two* p) { return gpunb_unpack<Two>(__ldg(reinterpret_cast<const unsigned*>(p))); } \
  GPUNB_FLOAT16_OPERATOR(One, +, __hadd)                                                                               \
  GPUNB_FLOAT16_OPERATOR(One, -, __hsub)                                                                               \
  GPUNB_FLOAT16_OPERATOR(One, *, __hmul)                                                                               \
  GPUNB_FLOAT16_OPERATOR(One, /, __hdiv)                                                                               \
  GPUNB_FLOAT16_OPERATOR(Two, +, __hadd2)                                                                              \
  GPUNB_FLOAT16_OPERATOR(Two, -, __hsub2)                                                                              \
  GPUNB_FLOAT16_OPERATOR(Two, *, __hmul2)                                                                              \
  GPUNB_FLOAT16_OPERATOR(Two, /, __h2div)                                                                              \
  GPUNB_FLOAT16_COMPARISON(One, ==, __heq)                                                                             \
  GPUNB_FLOAT16_COMPARISON(One, <, __hlt)                                                                              \
  GPUNB_FLOAT16_COMPARISON(One, <=, __hle)                                                                             \
  GPUNB_FLOAT16_COMPARISON(One, >, __hgt)                                                                              \
  GPUNB_FLOAT16_COMPARISON(One, >=, __hge)                                                                             \
  __device__ inline bool __hne(One a, One b) { return a < b || a > b; } /* false for NaN, unlike != */                 \
  __device__ inline bool operator!=(One a, One b) { return !(a == b); }                                                \
  GPUNB_FLOAT16_FUNCTION(One, __habs, fabsf)                                                                           \
  GPUNB_FLOAT16_FUNCTION(One, hsqrt, sqrtf)                                                                            \
  GPUNB_FLOAT16_FUNCTION(One, hrsqrt, rsqrtf)                                                                          \
  GPUNB_FLOAT16_FUNCTION(One, hrcp, __frcp_rn)                                                                         \
  GPUNB_FLOAT16_FUNCTION(One, hexp, expf)                                                                              \
  GPUNB_FLOAT16_FUNCTION(One, hlog, logf)                                                                              \
  GPUNB_FLOAT16_FUNCTION(One, hsin, sinf)                                                                              \
  GPUNB_FLOAT16_FUNCTION(One, hcos, cosf)                                                                              \
  GPUNB_FLOAT16_FUNCTION(One, hfloor, floorf)                                                                          \
  GPUNB_FLOAT16_FUNCTION(One, hceil, ceilf)                                                                            \
  GPUNB_FLOAT16_SHUFFLE(One, Two, __shfl_sync, int)                                                                    \
  GPUNB_FLOAT16_SHUFFLE(One, Two, __shfl_up_sync, unsigned)                                                            \
  GPUNB_FLOAT16_SHUFFLE(One, Two, __shfl_down_sync, unsigned)                                                          \
  GPUNB_FLOAT16_SHUFFLE(One, Two, __shfl_xor_sync, int)
