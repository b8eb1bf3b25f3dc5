// out[i] = in[order[i]], for elements of any number of words. Indices are read as unsigned.
#include "bounds.cuh"
#include "move.cuh"

template <class Word, class I, int Items, bool OneWord>
__global__ void gather(Word* out, const Word* in, const I* order, Index n, Index words) {
  moveElements<Items, OneWord>(out, in, n, words, [=](Index i) { return Move{i, Index(order[i])}; });
}

// Skips the indices above `highest`, and reports the first.
template <class Word, class I, int Items, bool OneWord>
__global__ void gatherChecking(Word* out, const Word* in, const I* order, Index n, Index words, Verdict* verdict,
                               I highest) {
  Index bad = n;
  moveElements<Items, OneWord>(out, in, n, words, [&](Index i) {
    const I from = order[i];
    if (from > highest) bad = min(bad, i);
    return Move{i, from > highest ? kNoElement : Index(from)};
  });
  if (bad < n) reportBad(verdict, bad);
}
