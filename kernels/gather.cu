// out[i] = in[order[i]] for elements of any size, one word for each thread.
#include "pack.cuh"

template <class Word>
__global__ void gather(Word* out, const Word* in, const Index* order, Index words, Index wordsPerElement) {
  const Index word = globalThread();
  if (word < words) out[word] = in[order[word / wordsPerElement] * wordsPerElement + word % wordsPerElement];
}
