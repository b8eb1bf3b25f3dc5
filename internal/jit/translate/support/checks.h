// Where Go would panic, the first thread to get there says so, and each that does ends. A trap would poison the
// process.

// The check's number, three values, threadIdx and blockIdx.
__device__ long long gpunb_fault[10];

namespace go {

__device__ __noinline__ void report(int check, int64 a, int64 b) {
  if (::atomicCAS(reinterpret_cast<uint64*>(gpunb_fault), 0, uint64(check)) != 0) return;
  gpunb_fault[1] = a;
  gpunb_fault[2] = b;
  gpunb_fault[3] = 0;
  gpunb_fault[4] = threadIdx.x;
  gpunb_fault[5] = threadIdx.y;
  gpunb_fault[6] = threadIdx.z;
  gpunb_fault[7] = blockIdx.x;
  gpunb_fault[8] = blockIdx.y;
  gpunb_fault[9] = blockIdx.z;
}

__device__ __forceinline__ void panic(int check, int64 a = 0, int64 b = 0) {
  report(check, a, b);
  asm volatile("exit;");
  __builtin_unreachable();
}

__device__ __forceinline__ int64 index(int64 i, int64 len, int check) {
  if (uint64(i) >= uint64(len)) panic(check, i, len);
  return i;
}

template <class T>
__device__ __forceinline__ T& at(slice<T> s, int64 i, int check) {
  return s.data[index(i, s.len, check)];
}

__device__ __forceinline__ void at_most(int64 i, int64 limit, int check) {
  if (uint64(i) > uint64(limit)) panic(check, i, limit);
}

template <class T>
__device__ __forceinline__ slice<T> from(slice<T> s, int64 lo, int check) {
  at_most(lo, s.len, check);
  return go::from(s, lo);
}

template <class T>
__device__ __forceinline__ slice<T> part(slice<T> s, int64 lo, int64 hi, int check) {
  at_most(hi, s.cap, check);
  at_most(lo, hi, check + 1);
  return go::part(s, lo, hi);
}

template <class T>
__device__ __forceinline__ slice<T> capped(slice<T> s, int64 lo, int64 hi, int64 max, int check) {
  at_most(max, s.cap, check);
  at_most(hi, max, check + 1);
  at_most(lo, hi, check + 2);
  return go::capped(s, lo, hi, max);
}

template <int64 N, class T>
__device__ __forceinline__ array<T, N>* as_array(slice<T> s, int check) {
  if (s.len < N) panic(check, s.len, N);
  return go::as_array<N>(s);
}

template <class T>
__device__ __forceinline__ T nonzero(T divisor, int check) {
  if (divisor == 0) panic(check);
  return divisor;
}

__device__ __forceinline__ int64 nonnegative(int64 count, int check) {
  if (count < 0) panic(check, count);
  return count;
}

template <class T>
__device__ __forceinline__ T* nonnil(T* pointer, int check) {
  if (pointer == nullptr) panic(check);
  return pointer;
}

}  // namespace go
