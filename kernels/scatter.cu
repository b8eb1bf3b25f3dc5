// out[order[i]] = in[i], where the highest i wins. Indices are read as unsigned.
//
// The pass that checks the indices also looks for repeats. If there are none, every element moves.
// Otherwise the positions compete for their targets, and only the winners move: no two threads ever write one element.
#include "bounds.cuh"
#include "move.cuh"

// Checks the indices, and sets a bit for each target. A bit that was set already is a repeat.
template <class I>
__global__ void markTargets(Verdict* verdict, const I* order, Index n, I low, I span, unsigned* marks) {
  unsigned repeats = 0;
  checkBounds(verdict, order, n, low, span, [&](const Pack<I>& targets, int count) {
    if (repeats) return;
    // Neighbours whose bits share a word share an atomic.
    constexpr int kItems = Pack<I>::kItems;
    unsigned bits[kItems], before[kItems], run = 0;
#pragma unroll
    for (int i = 0; i < kItems; i++) {
      const I word = targets.items[i] / 32;
      const unsigned bit = i < count ? 1u << targets.items[i] % 32 : 0;
      const bool runEnds = i == kItems - 1 || targets.items[(i + 1) % kItems] / 32 != word;
      repeats |= run & bit;
      bits[i] = run | bit;
      before[i] = runEnds ? atomicOr(marks + word, bits[i]) : 0;
      run = runEnds ? 0 : bits[i];
    }
#pragma unroll
    for (int i = 0; i < kItems; i++) repeats |= before[i] & bits[i];
  });
  if (repeats) raiseTo(&verdict->repeats, 1);
}

template <class Word, class I, int Items, bool OneWord>
__global__ void scatter(Word* out, const Word* in, const I* order, Index n, Index words) {
  moveElements<Items, OneWord>(out, in, n, words, [=](Index i) { return Move{Index(order[i]), i}; });
}

// A claim is a position plus 1, so that 0 is none.
using Claim = unsigned long long;

// Leaves the highest claim on each target in a slot. If hashBits is 0, that is the target's own.
// Otherwise the 2^hashBits slots are a hash table with room to spare, whose keys are found through the claims.
template <class I>
__global__ void claimTargets(Claim* slots, const I* order, Index n, int hashBits) {
  const Index i = n - 1 - globalThread();  // late positions go first, so that most losers need no atomic
  if (i < 0) return;
  const I target = order[i];
  const Claim claim = i + 1;
  unsigned long long slot = target;
  if (hashBits > 0) {
    // The fold breaks up the even steps of a strided index, which a multiplier alone can map into a few long runs.
    constexpr unsigned long long kGoldenRatio = 0x9e3779b97f4a7c15;
    slot *= kGoldenRatio;
    slot = (slot ^ slot >> 32) * kGoldenRatio >> (64 - hashBits);
    for (;; slot = (slot + 1) & ((1ull << hashBits) - 1)) {
      Claim holder = peek(slots + slot);
      if (holder == 0) holder = atomicCAS(slots + slot, 0, claim);
      if (holder == 0) return;
      if (order[holder - 1] == target) break;
    }
  }
  raiseTo(slots + slot, claim);
}

// Moves the element that each of n slots names.
template <class Word, class I, int Items, bool OneWord>
__global__ void scatterClaimed(Word* out, const Word* in, const I* order, Index n, Index words, const Claim* slots,
                               int hashBits) {
  moveElements<Items, OneWord>(out, in, n, words, [=](Index slot) {
    const Index winner = Index(slots[slot]) - 1;
    return Move{hashBits > 0 && winner >= 0 ? Index(order[winner]) : slot, winner};
  });
}
