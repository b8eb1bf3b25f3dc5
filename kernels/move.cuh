// Moves elements of any size between arrays, as words.
#pragma once
#include "pack.cuh"

// The places of an element in the output and the input. If `from` is negative, nothing moves.
struct Move {
  Index to, from;
};

constexpr Index kNoElement = -1;

// Carries out moveAt(i) for each i below n. A block's x runs along the words of an element and its y along the moves,
// so neighbouring threads reach neighbouring words without a division. A block takes blockDim.y * Items moves.
template <int Items, class Word, class MoveAt>
__device__ void moveElements(Word* out, const Word* in, Index n, Index words, MoveAt moveAt) {
  // Each phase starts all its loads before the next needs any.
  const Index first = Index(blockIdx.x) * (blockDim.y * Items) + threadIdx.y;
  Move moves[Items];
#pragma unroll
  for (int item = 0; item < Items; item++) moves[item] = moveAt(min(first + item * blockDim.y, n - 1));
#pragma unroll
  for (int item = 0; item < Items; item++) {
    if (first + item * blockDim.y >= n) moves[item].from = kNoElement;
  }
#pragma unroll 1
  for (Index word = threadIdx.x; word < words; word += blockDim.x) {
    Word loaded[Items] = {};
#pragma unroll
    for (int item = 0; item < Items; item++) {
      if (moves[item].from >= 0) loaded[item] = in[moves[item].from * words + word];
    }
#pragma unroll
    for (int item = 0; item < Items; item++) {
      if (moves[item].from >= 0) out[moves[item].to * words + word] = loaded[item];
    }
  }
}
