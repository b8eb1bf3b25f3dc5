// Go's floats and complex numbers, and what CUDA lacks of packages math and math/bits.

namespace go {

// Adding -0 changes no number, and a sum with its rounding spelled out is never fused.
__device__ __forceinline__ float rounded(float x) { return __fadd_rn(x, -0.0f); }
__device__ __forceinline__ double rounded(double x) { return __dadd_rn(x, -0.0); }

// A NaN wins, and -0 is less than +0.
template <class T>
__device__ __forceinline__ T min(T a, T b) {
  return a != a || a < b || (a == b && signbit(a)) ? a : b;
}

template <class T>
__device__ __forceinline__ T max(T a, T b) {
  return a != a || a > b || (a == b && !signbit(a)) ? a : b;
}

namespace types {

template <class T>
struct complex {
  T real, imag;
};

template <class T>
__device__ __forceinline__ bool operator==(complex<T> a, complex<T> b) {
  return a.real == b.real && a.imag == b.imag;
}

template <class T>
__device__ __forceinline__ complex<T> operator-(complex<T> a) {
  return {-a.real, -a.imag};
}

template <class T>
__device__ __forceinline__ complex<T> operator+(complex<T> a, complex<T> b) {
  return {a.real + b.real, a.imag + b.imag};
}

template <class T>
__device__ __forceinline__ complex<T> operator-(complex<T> a, complex<T> b) {
  return {a.real - b.real, a.imag - b.imag};
}

// Go multiplies and divides a complex64 in double precision too.
template <class T>
__device__ __forceinline__ complex<T> operator*(complex<T> x, complex<T> y) {
  double a = x.real, b = x.imag, c = y.real, d = y.imag;
  return {T(a * c - b * d), T(a * d + b * c)};
}

// Smith's method, with C99's rules for infinities and zeros.
template <class T>
__device__ complex<T> operator/(complex<T> x, complex<T> y) {
  double a = x.real, b = x.imag, c = y.real, d = y.imag;
  bool wide = fabs(c) >= fabs(d);
  double ratio = wide ? d / c : c / d, scale = wide ? c + ratio * d : d + ratio * c;
  double re = (wide ? a + b * ratio : a * ratio + b) / scale, im = (wide ? b - a * ratio : b * ratio - a) / scale;
  if (re == re || im == im) return {T(re), T(im)};
  auto direction = [](double v) { return copysign(isinf(v) ? 1.0 : 0.0, v); };
  double factor;
  if (c == 0 && d == 0 && (a == a || b == b)) {
    factor = copysign(HUGE_VAL, c);
    return {T(factor * a), T(factor * b)};
  } else if ((isinf(a) || isinf(b)) && isfinite(c) && isfinite(d)) {
    factor = HUGE_VAL, a = direction(a), b = direction(b);
  } else if ((isinf(c) || isinf(d)) && isfinite(a) && isfinite(b)) {
    factor = 0, c = direction(c), d = direction(d);
  } else {
    return {T(re), T(im)};
  }
  return {T(factor * (a * c + b * d)), T(factor * (b * c - a * d))};
}

}  // namespace types

template <class To, class From>
__device__ __forceinline__ complex<To> convert(complex<From> a) {
  return {To(a.real), To(a.imag)};
}

namespace math {

__device__ __forceinline__ unsigned Float32bits(float x) { return __float_as_uint(x); }
__device__ __forceinline__ float Float32frombits(unsigned bits) { return __uint_as_float(bits); }
__device__ __forceinline__ uint64 Float64bits(double x) { return __double_as_longlong(x); }
__device__ __forceinline__ double Float64frombits(uint64 bits) { return __longlong_as_double(bits); }

__device__ __forceinline__ double Inf(int64 sign) { return sign >= 0 ? HUGE_VAL : -HUGE_VAL; }
__device__ __forceinline__ double NaN() { return Float64frombits(0x7ff8000000000001); }
__device__ __forceinline__ bool IsInf(double x, int64 sign) {
  return (sign >= 0 && x == HUGE_VAL) || (sign <= 0 && x == -HUGE_VAL);
}
__device__ __forceinline__ bool IsNaN(double x) { return x != x; }
__device__ __forceinline__ bool Signbit(double x) { return __double_as_longlong(x) < 0; }

// Unlike the built-in functions, these let an infinity win over a NaN.
__device__ __forceinline__ double Min(double a, double b) {
  return a == -HUGE_VAL || b == -HUGE_VAL ? -HUGE_VAL : go::min(a, b);
}
__device__ __forceinline__ double Max(double a, double b) {
  return a == HUGE_VAL || b == HUGE_VAL ? HUGE_VAL : go::max(a, b);
}

__device__ __forceinline__ double Dim(double a, double b) { return a - b <= 0 ? 0 : a - b; }
__device__ __forceinline__ double Erfcinv(double x) { return erfinv(1 - x); }
__device__ __forceinline__ double Nextafter(double x, double y) { return x == y ? x : nextafter(x, y); }
__device__ __forceinline__ float Nextafter32(float x, float y) { return x == y ? x : nextafterf(x, y); }
__device__ __forceinline__ double Ldexp(double x, int64 n) {
  return ldexp(x, int(n < -4000 ? -4000 : n > 4000 ? 4000 : n));
}
__device__ __forceinline__ double Pow10(int64 n) { return n < -323 ? 0 : exp10(double(n)); }
__device__ __forceinline__ int64 Ilogb(double x) { return x != x ? INT_MAX : ilogb(x); }
__device__ __forceinline__ pair<double, double> Sincos(double x) { return {sin(x), cos(x)}; }
__device__ __forceinline__ pair<double, double> Modf(double x) { return {trunc(x), copysign(x - trunc(x), x)}; }

__device__ __forceinline__ pair<double, int64> Frexp(double x) {
  int exponent = 0;
  if (x != 0 && isfinite(x)) x = frexp(x, &exponent);
  return {x, exponent};
}

__device__ __forceinline__ pair<double, int64> Lgamma(double x) {
  bool negative = x < 0 && x != floor(x) && floor(x) != 2 * floor(x / 2);
  return {isinf(x) ? x : lgamma(x), negative ? -1 : 1};
}

}  // namespace math

namespace bits {

template <class T>
__device__ __forceinline__ int64 OnesCount(T x) {
  return sizeof(T) == 8 ? __popcll(x) : __popc(unsigned(x));
}

template <class T>
__device__ __forceinline__ int64 Len(T x) {
  return sizeof(T) == 8 ? 64 - __clzll(x) : 32 - __clz(int(x));
}

template <class T>
__device__ __forceinline__ int64 LeadingZeros(T x) {
  return 8 * sizeof(T) - Len(x);
}

template <class T>
__device__ __forceinline__ int64 TrailingZeros(T x) {
  return OnesCount(T(~x & (x - 1)));
}

template <class T>
__device__ __forceinline__ T Reverse(T x) {
  return T(sizeof(T) == 8 ? __brevll(x) : uint64(__brev(unsigned(x))) << 32 >> (64 - 8 * sizeof(T)));
}

template <class T>
__device__ __forceinline__ T ReverseBytes(T x) {
  uint64 low = __byte_perm(unsigned(x), 0, 0x0123), high = __byte_perm(unsigned(uint64(x) >> 32), 0, 0x0123);
  return T((low << 32 | high) >> (64 - 8 * sizeof(T)));
}

template <class T>
__device__ __forceinline__ T RotateLeft(T x, int64 count) {
  unsigned last = 8 * sizeof(T) - 1, n = unsigned(count) & last;
  return T(wrapping<T>(x) << n | x >> (-n & last));
}

template <class T>
__device__ __forceinline__ pair<T, T> Add(T x, T y, T carry) {
  T sum = x + y + carry;
  return {sum, sum < x || (sum == x && carry != 0)};
}

template <class T>
__device__ __forceinline__ pair<T, T> Sub(T x, T y, T borrow) {
  return {x - y - borrow, x < y || (x == y && borrow != 0)};
}

__device__ __forceinline__ pair<unsigned, unsigned> Mul(unsigned x, unsigned y) { return {__umulhi(x, y), x * y}; }
__device__ __forceinline__ pair<uint64, uint64> Mul(uint64 x, uint64 y) { return {__umul64hi(x, y), x * y}; }

}  // namespace bits
}  // namespace go
