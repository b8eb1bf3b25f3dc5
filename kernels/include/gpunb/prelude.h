// What the usual C and C++ headers would give device code. Every user's source is compiled after it.
#pragma once

// <stdint.h>, <stddef.h> and <sys/types.h>, as on 64-bit Linux.
using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned int;
#if __has_include(<cuda/std/cstdint>)  // NVIDIA's library declares these too, and must find them the same
using int64_t = long long;
using uint64_t = unsigned long long;
#else
using int64_t = long;
using uint64_t = unsigned long;
#endif
using intptr_t = int64_t;
using uintptr_t = uint64_t;
using intmax_t = int64_t;
using uintmax_t = uint64_t;
using ssize_t = long;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;

#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))

#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define INT32_C(n) n
#define UINT32_C(n) n##U
#define INT64_C(n) n##L
#define UINT64_C(n) n##UL

// <cuda.h> and <cuda_runtime.h>. NVRTC defines CUDART_VERSION.
#define CUDA_VERSION CUDART_VERSION

// <inttypes.h>
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "ld"
#define PRIu64 "lu"
#define PRIx64 "lx"

// <limits.h>
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN ((char)-1 < 0 ? SCHAR_MIN : 0)
#define CHAR_MAX ((char)-1 < 0 ? SCHAR_MAX : UCHAR_MAX)
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 0x7fffffff
#define UINT_MAX 0xffffffffU
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX 0x7fffffffffffffffL
#define ULONG_MAX 0xffffffffffffffffUL
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 0x7fffffffffffffffLL
#define ULLONG_MAX 0xffffffffffffffffULL

// <stdlib.h>
#define RAND_MAX INT_MAX

// <float.h>
#define FLT_MANT_DIG 24
#define FLT_EPSILON 0x1p-23f
#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define DBL_MANT_DIG 53
#define DBL_EPSILON 0x1p-52
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023

// <math.h>. NVRTC has the functions, and these two words, which are constant expressions.
#define INFINITY __INFINITY__
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define NAN __NAN__
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 2
// In these two releases, NVRTC's own versions call functions that it lacks.
__device__ inline float pow(float base, int exponent) { return powf(base, static_cast<float>(exponent)); }
__device__ inline double pow(double base, int exponent) { return pow(base, static_cast<double>(exponent)); }
#endif

// As with nvcc, pow takes any two numbers, and works in double unless NVRTC has an overload for just their types.
// The unnamed parameters rule out pointers, and classes such as half.
template <class Base, class Exponent, class = decltype(Base() * Exponent()),
          class = char[__is_class(Base) || __is_class(Exponent) ? -1 : 1]>
__device__ __forceinline__ double pow(Base base, Exponent exponent) {
  return pow(static_cast<double>(base), static_cast<double>(exponent));
}

// A kernel that overflows the device's printf buffer loses lines without a word, and may hang. So calls are counted,
// and those past the limit (compiler.PrintfLimit) get a null format, which prints nothing. Templates keep the counter
// out of a program that never prints. The parameter is there so that the compiler still checks the format.
template <int = 0>
__device__ unsigned long long gpunb_printf_calls;

template <int N = 0>
__device__ __forceinline__ bool gpunb_printf_is_full(size_t) {
  return atomicAdd(&gpunb_printf_calls<N>, 1ULL) >= 100000;
}

namespace std {
using nullptr_t = decltype(nullptr);
using ::int16_t;
using ::int32_t;
using ::int64_t;
using ::int8_t;
using ::intmax_t;
using ::intptr_t;
using ::ptrdiff_t;
using ::size_t;
using ::uint16_t;
using ::uint32_t;
using ::uint64_t;
using ::uint8_t;
using ::uintmax_t;
using ::uintptr_t;

using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;

using ::abs;
using ::acos;
using ::acosh;
using ::asin;
using ::asinh;
using ::atan;
using ::atan2;
using ::atanh;
using ::cbrt;
using ::ceil;
using ::ceilf;
using ::copysign;
using ::cos;
using ::cosf;
using ::cosh;
using ::erf;
using ::erfc;
using ::exp;
using ::exp2;
using ::expf;
using ::expm1;
using ::fabs;
using ::fabsf;
using ::floor;
using ::floorf;
using ::fma;
using ::fmax;
using ::fmaxf;
using ::fmin;
using ::fminf;
using ::fmod;
using ::frexp;
using ::hypot;
using ::isfinite;
using ::isinf;
using ::isnan;
using ::ldexp;
using ::lgamma;
using ::llround;
using ::log;
using ::log10;
using ::log1p;
using ::log2;
using ::logf;
using ::lround;
using ::max;
using ::min;
using ::modf;
using ::nearbyint;
using ::pow;
using ::powf;
using ::remainder;
using ::rint;
using ::round;
using ::signbit;
using ::sin;
using ::sinf;
using ::sinh;
using ::sqrt;
using ::sqrtf;
using ::tan;
using ::tanh;
using ::tanhf;
using ::tgamma;
using ::trunc;
}  // namespace std

#define printf(...) printf(gpunb_printf_is_full(sizeof(printf(__VA_ARGS__))) ? nullptr : __VA_ARGS__)
