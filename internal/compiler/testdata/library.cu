// kernels: numbers(out, n), traits(out)
#include <assert.h>
#include <float.h>
#include <inttypes.h>
#include <math_constants.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <type_traits>

#ifndef M_PI
#define M_PI 3
#endif

struct Pair {
  uint8_t key;
  int64_t value;
};
const float weights[] = {0.25f, 0.5f, 0.25f};
__constant__ float floors[] = {-INFINITY, -FLT_MAX, NAN};

static_assert(sizeof(std::uint64_t) == 8 && sizeof(uint16_t) == 2 && offsetof(Pair, value) == 8);
static_assert(INT_MAX == 2147483647 && INT64_MIN == -9223372036854775807 - 1 && UINT32_MAX == 4294967295u);
static_assert(1 + FLT_EPSILON > 1 && 1 + FLT_EPSILON / 2 == 1 && 1 + DBL_EPSILON > 1 && 1 + DBL_EPSILON / 2 == 1);
static_assert(FLT_MAX == 3.4028235e38f && DBL_MAX == 1.7976931348623157e308 && M_PI > 3.14 && CUDART_INF_F > FLT_MAX);
static_assert(std::numeric_limits<float>::lowest() == -FLT_MAX && std::numeric_limits<short>::min() == -32768);
static_assert(std::numeric_limits<double>::infinity() > DBL_MAX && !std::numeric_limits<uint>::is_signed);
static_assert(std::is_same_v<std::conditional_t<std::is_integral_v<const long>, int, float>, int>);
static_assert(std::is_unsigned<size_t>::value && std::is_signed_v<float> && !std::is_arithmetic_v<Pair>);

__global__ void numbers(float *out, std::size_t n) {
  assert(n > 0);
  uint i = std::min(threadIdx.x, 2u);
  out[i] = std::sqrt(weights[i]) + std::max(out[0], floors[i]) + std::abs(out[1]) + sinf(CUDART_PI_F);
  if (std::isnan(out[i])) std::printf("%" PRIu64 "\n", uint64_t(n));
}

template <class T, std::enable_if_t<std::is_floating_point<T>::value, int> = 0>
__device__ T largest() {
  return std::numeric_limits<T>::max();
}

__global__ void traits(double *out) { *out = largest<double>(); }
