// What CUDA lacks of jit.Thread: some atomics, shuffles of any type, and some of Printf's verbs.

namespace go {

__device__ __forceinline__ int64 lane() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32;
}

__device__ __forceinline__ int64 atomicAdd(int64* p, int64 v) { return ::atomicAdd((uint64*)p, uint64(v)); }
__device__ __forceinline__ int64 atomicAnd(int64* p, int64 v) { return ::atomicAnd((uint64*)p, uint64(v)); }
__device__ __forceinline__ int64 atomicOr(int64* p, int64 v) { return ::atomicOr((uint64*)p, uint64(v)); }
__device__ __forceinline__ int64 atomicXor(int64* p, int64 v) { return ::atomicXor((uint64*)p, uint64(v)); }
__device__ __forceinline__ int64 atomicExch(int64* p, int64 v) { return ::atomicExch((uint64*)p, uint64(v)); }
__device__ __forceinline__ int64 atomicCAS(int64* p, int64 old, int64 v) {
  return ::atomicCAS((uint64*)p, uint64(old), uint64(v));
}

__device__ __forceinline__ double atomicExch(double* p, double v) {
  return math::Float64frombits(::atomicExch((uint64*)p, math::Float64bits(v)));
}

template <class To, class From>
__device__ __forceinline__ To same_bits(From from) {
  union {
    From from;
    To to;
  } both = {from};
  return both.to;
}

// The first guess is v, so that every access is an atomic one.
template <bool Greatest, class T>
__device__ __forceinline__ T atomic_extreme(T* p, T v) {
  for (wrapping<T> guess = same_bits<wrapping<T>>(v);;) {
    T old = same_bits<T>(guess), next = Greatest ? go::max(old, v) : go::min(old, v);
    wrapping<T> found = ::atomicCAS((wrapping<T>*)p, guess, same_bits<wrapping<T>>(next));
    if (found == guess) return old;
    guess = found;
  }
}

template <class T>
__device__ __forceinline__ T atomicMin(T* p, T v) {
  return atomic_extreme<false>(p, v);
}

template <class T>
__device__ __forceinline__ T atomicMax(T* p, T v) {
  return atomic_extreme<true>(p, v);
}

template <class T, class Move>
__device__ __forceinline__ T by_words(T v, Move move) {
  constexpr int count = (sizeof(T) + 3) / 4;
  union {
    unsigned words[count];
    T value;
  } both = {};
  both.value = v;
  for (int i = 0; i < count; i++) both.words[i] = move(both.words[i]);
  return both.value;
}

template <class T>
__device__ __forceinline__ T shuffle(T v, int64 lane) {
  return go::by_words(v, [=](unsigned word) { return __shfl_sync(0xffffffff, word, int(lane & 31)); });
}

// The hardware looks only at a distance's low bits, but no lane is 32 or more away.
template <class T>
__device__ __forceinline__ T shuffle_up(T v, uint64 delta) {
  return go::by_words(v, [=](unsigned word) { return __shfl_up_sync(0xffffffff, word, delta < 32 ? delta : 0); });
}

template <class T>
__device__ __forceinline__ T shuffle_down(T v, uint64 delta) {
  return go::by_words(v, [=](unsigned word) { return __shfl_down_sync(0xffffffff, word, delta < 32 ? delta : 0); });
}

template <class T>
__device__ __forceinline__ T shuffle_xor(T v, int64 mask) {
  return go::by_words(v, [=](unsigned word) { return __shfl_xor_sync(0xffffffff, word, int(mask & 31)); });
}

template <int Size>
struct string {
  char text[Size];
};

// The number has at least Precision digits, and with its sign at least Width characters.
template <int Base, int Precision, int Width, class T>
__device__ string<68 + Precision + Width> digits(T value, const char* sign, const char* mark, bool upper) {
  uint64 magnitude = value < 0 ? 0 - uint64(value) : uint64(value);
  if (value < 0) sign = "-";
  int count = 1;
  for (uint64 rest = magnitude; rest >= Base; rest /= Base) count++;
  int padded = ::max(count, ::max(Precision, Width - (*sign != 0)));
  if (Base == 8 && (padded > count || magnitude == 0)) mark = "";
  string<68 + Precision + Width> s;
  int at = 0;
  while (*sign) s.text[at++] = *sign++;
  while (*mark) s.text[at++] = *mark++;
  s.text[at + padded] = 0;
  for (int i = at + padded - 1; i >= at; i--, magnitude /= Base) {
    int digit = magnitude % Base;
    s.text[i] = digit < 10 ? '0' + digit : (upper ? 'A' : 'a') + digit - 10;
  }
  return s;
}

// A character in UTF-8.
__device__ __forceinline__ string<5> character(uint64 c) {
  if (c > 0x10ffff || (c >= 0xd800 && c < 0xe000)) c = 0xfffd;
  int extra = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
  string<5> s = {};
  for (int i = extra; i > 0; i--, c >>= 6) s.text[i] = char(0x80 | (c & 0x3f));
  s.text[0] = char(extra == 0 ? c : 0xff80 >> extra | c);
  return s;
}

}  // namespace go
