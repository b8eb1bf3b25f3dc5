// Finds the first value that is out of bounds, such as a bad index or a divisor of 0.
#pragma once
#include "mailbox.cuh"
#include "pack.cuh"

// What a check tells the host. It starts as zeros.
struct Verdict {
  unsigned long long notFirstBad;  // the complement of the lowest bad position, so that 0 stands for -1
  unsigned long long repeats;      // not 0 if a scatter names a target twice
};

// Looking first keeps an array full of bad values from queueing at one address.
__device__ inline void raiseTo(unsigned long long* word, unsigned long long value) {
  if (peek(word) < value) atomicMax(word, value);
}

__device__ inline void reportBad(Verdict* verdict, Index position) { raiseTo(&verdict->notFirstBad, ~position); }

// Checks that each of n unsigned values is from low to low + span, with a grid of any size.
// A thread stops at its first bad value. Until then it calls visit(pack, count) on each pack, of which count items are
// real.
template <class T, class Visit>
__device__ void checkBounds(Verdict* verdict, const T* values, Index n, T low, T span, Visit visit) {
  constexpr int kItems = Pack<T>::kItems;
  for (Index pack = globalThread(); pack * kItems < n; pack += Index(gridDim.x) * blockDim.x) {
    const Pack<T> loaded = wholePacks(values, pack + 1, n) ? loadPack(values, pack) : loadGuarded(values, pack, n, low);
    int bad = kItems;
#pragma unroll
    for (int i = kItems - 1; i >= 0; i--) {
      if (T(loaded.items[i] - low) > span) bad = i;
    }
    if (bad < kItems) return reportBad(verdict, pack * kItems + bad);
    visit(loaded, int(min(Index(kItems), n - pack * kItems)));
  }
}
