// out[i] = To(in[i]). If the types have one size, the output may be the input.
#include "operators.cuh"
#include "pack.cuh"

template <class To, class From>
__device__ To converted(From x) {
  if constexpr (kIsFloat<From> && !kIsFloat<To>) {
    // If From cannot hold the highest value, that rounds up to the first value out of range.
    const From low = lowest<To>(), high = highest<To>();
    const To inRange = To(x > low && x < high ? x : From(0));  // 0 for NaN
    return x <= low ? lowest<To>() : x >= high ? highest<To>() : inRange;
  } else {
    return To(x);
  }
}

// Neighbouring elements that move in one access.
template <class T, int Items>
struct alignas(Items * sizeof(T)) Group {
  T items[Items];
};

// A block converts one tile. A group has as many items as a pack of the wider type, so a warp leaves no gaps on either
// side.
template <class To, class From, int Threads, int Groups>
__global__ void __launch_bounds__(Threads) convert(To* out, const From* in, Index n) {
  constexpr int kItems = sizeof(To) > sizeof(From) ? Pack<To>::kItems : Pack<From>::kItems;
  constexpr int kTile = Threads * Groups * kItems;
  using Loaded = Group<From, kItems>;
  using Stored = Group<To, kItems>;
  const Index start = Index(blockIdx.x) * kTile;
  out += start;
  in += start;

  if (start + kTile > n || Index(out) & (sizeof(Stored) - 1) || Index(in) & (sizeof(Loaded) - 1)) {
    // The last tile, and unaligned views, go an element at a time.
    const int count = min(Index(kTile), n - start);
    for (int first = threadIdx.x; first < count; first += Threads * Groups) {
      From loaded[Groups];
#pragma unroll
      for (int g = 0; g < Groups; g++) loaded[g] = first + g * Threads < count ? in[first + g * Threads] : From(0);
#pragma unroll
      for (int g = 0; g < Groups; g++) {
        if (first + g * Threads < count) out[first + g * Threads] = converted<To>(loaded[g]);
      }
    }
    return;
  }

  Loaded loaded[Groups];
#pragma unroll
  for (int g = 0; g < Groups; g++) loaded[g] = reinterpret_cast<const Loaded*>(in)[g * Threads + threadIdx.x];
#pragma unroll
  for (int g = 0; g < Groups; g++) {
    Stored stored;
#pragma unroll
    for (int i = 0; i < kItems; i++) stored.items[i] = converted<To>(loaded[g].items[i]);
    reinterpret_cast<Stored*>(out)[g * Threads + threadIdx.x] = stored;
  }
}
