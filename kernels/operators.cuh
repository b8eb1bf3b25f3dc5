// The operators, with Go's meaning: integers wrap, and Min and Max pass NaN on and put -0 below +0.
#pragma once

template <class T>
constexpr bool kIsFloat = T(0.5) != T(0);

template <class T>
constexpr bool kIsSigned = T(-1) < T(0);

template <class T>
__device__ T highest() {
  if constexpr (kIsFloat<T>) {
    return __int_as_float(0x7f800000);
  } else {
    return T(~0ull >> (64 - 8 * sizeof(T) + kIsSigned<T>));
  }
}

template <class T>
__device__ T lowest() {
  if constexpr (kIsFloat<T>) {
    return -highest<T>();
  } else {
    return T(~highest<T>());
  }
}

// Add and Mul take integers as unsigned: the bits are the same, and C++ defines their overflow.
template <class T>
struct Add {
  static __device__ T identity() { return 0; }
  static __device__ T apply(T a, T b) { return a + b; }
};

template <class T>
struct Mul {
  static __device__ T identity() { return 1; }
  // Without the 1u, short operands would be multiplied as int.
  static __device__ T apply(T a, T b) { return 1u * a * b; }
};

template <class T>
struct Min {
  static __device__ T identity() { return highest<T>(); }
  static __device__ T apply(T a, T b) {
    if constexpr (kIsFloat<T>) {
      return a != a || b != b ? a + b : fmin(a, b);
    } else {
      return b < a ? b : a;
    }
  }
};

template <class T>
struct Max {
  static __device__ T identity() { return lowest<T>(); }
  static __device__ T apply(T a, T b) {
    if constexpr (kIsFloat<T>) {
      return a != a || b != b ? a + b : fmax(a, b);
    } else {
      return b > a ? b : a;
    }
  }
};
