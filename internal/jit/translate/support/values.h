// Go's arrays, slices and integers.

// Go has already checked the source, so warnings of unused names, dead code and the like would be about the
// translation.
#pragma nv_diag_suppress 39, 68, 69, 111, 128, 174, 177, 179, 186, 221, 222, 514, 550, 940, 1046

namespace go {

using int64 = long long;
using uint64 = unsigned long long;

// The types have a namespace to themselves, or C++ would take a call of the user's at(s, i, j) for one of go::at.
namespace types {

struct Thread {};
__device__ __forceinline__ bool operator==(Thread, Thread) { return true; }

template <class A, class B>
struct pair {
  A r0;
  B r1;
};

template <class T, int64 N>
struct array {
  T data[N > 0 ? N : 1];
  __device__ __forceinline__ T& operator[](int64 i) { return data[i]; }
  __device__ __forceinline__ const T& operator[](int64 i) const { return data[i]; }
};

template <class T, int64 N>
__device__ __forceinline__ bool operator==(const array<T, N>& a, const array<T, N>& b) {
  for (int64 i = 0; i < N; i++) {
    if (!(a[i] == b[i])) return false;
  }
  return true;
}

template <class T>
struct slice {
  T* data;
  int64 len, cap;
  __device__ __forceinline__ T& operator[](int64 i) const { return data[i]; }
};

}  // namespace types

using namespace types;

// Go has no const. A kernel's parameter is const only if no slice of it is written to.
template <class T>
__device__ __forceinline__ slice<T> view(const T* data, int64 len) {
  return {const_cast<T*>(data), len, len};
}

template <class T, int64 N>
__device__ __forceinline__ slice<T> view(array<T, N>& a) {
  return {a.data, N, N};
}

// s[lo:], s[lo:hi] and s[lo:hi:max]
template <class T>
__device__ __forceinline__ slice<T> from(slice<T> s, int64 lo) {
  return {s.data + lo, s.len - lo, s.cap - lo};
}

template <class T>
__device__ __forceinline__ slice<T> part(slice<T> s, int64 lo, int64 hi) {
  return {s.data + lo, hi - lo, s.cap - lo};
}

template <class T>
__device__ __forceinline__ slice<T> capped(slice<T> s, int64 lo, int64 hi, int64 max) {
  return {s.data + lo, hi - lo, max - lo};
}

template <int64 N, class T>
__device__ __forceinline__ array<T, N>* as_array(slice<T> s) {
  return reinterpret_cast<array<T, N>*>(s.data);
}

template <class T>
__device__ __forceinline__ int64 copy(slice<T> to, slice<T> from) {
  int64 n = to.len < from.len ? to.len : from.len;
  if (to.data <= from.data) {
    for (int64 i = 0; i < n; i++) to.data[i] = from.data[i];
  } else {  // The two may overlap.
    for (int64 i = n - 1; i >= 0; i--) to.data[i] = from.data[i];
  }
  return n;
}

template <class T>
__device__ __forceinline__ void clear(slice<T> s) {
  for (int64 i = 0; i < s.len; i++) s.data[i] = T{};
}

// Signed overflow is undefined in C++, and unsigned arithmetic wraps.
template <int Size>
struct unsigned_of {
  using type = unsigned;
};
template <>
struct unsigned_of<8> {
  using type = uint64;
};
template <class T>
using wrapping = typename unsigned_of<sizeof(T)>::type;

template <class A, class B, class T = decltype(A() + B())>
__device__ __forceinline__ T add(A a, B b) {
  return T(wrapping<T>(a) + wrapping<T>(b));
}

template <class A, class B, class T = decltype(A() + B())>
__device__ __forceinline__ T sub(A a, B b) {
  return T(wrapping<T>(a) - wrapping<T>(b));
}

template <class A, class B, class T = decltype(A() + B())>
__device__ __forceinline__ T mul(A a, B b) {
  return T(wrapping<T>(a) * wrapping<T>(b));
}

// NVIDIA's assembler gives 32768 for the 16-bit negation of -32768. The empty asm keeps the arithmetic in 32 bits.
template <class T>
__device__ __forceinline__ T wrap(unsigned a) {
  asm("" : "+r"(a));
  return T(a);
}

// NVRTC makes a dot product of a weighted sum, if it can see that the terms have 8 or 16 bits. It may then take the
// wrong bytes of a word, and the assembler may pack two halves into a register that is still in use.
__device__ __forceinline__ int widen(int narrow) {
  asm("" : "+r"(narrow));
  return narrow;
}

// NVRTC cuts a loop short if it can see that leaving it takes two tests to hold.
template <class T>
__device__ __forceinline__ T opaque(T a) {
  if constexpr (sizeof(T) == 8) {
    asm("" : "+l"(a));
    return a;
  } else {
    int word = a;
    asm("" : "+r"(word));
    return T(word);
  }
}

template <class T>
__device__ __forceinline__ T neg(T a) {
  return T(0 - wrapping<T>(a));
}

template <class A, class B, class T = decltype(A() + B())>
__device__ __forceinline__ T div(A a, B b) {
  return b == -1 ? neg(T(a)) : a / b;
}

template <class A, class B, class T = decltype(A() + B())>
__device__ __forceinline__ T rem(A a, B b) {
  return b == -1 ? 0 : a % b;
}

template <class T>
__device__ __forceinline__ T shl(T a, uint64 count) {
  return count < 8 * sizeof(T) ? T(wrapping<T>(a) << count) : T(0);
}

template <class T>
__device__ __forceinline__ T shr(T a, uint64 count) {
  return count < 8 * sizeof(T) ? T(a >> count) : T(a < 0 ? -1 : 0);
}

}  // namespace go
