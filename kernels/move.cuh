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
// OneWord promises that words is 1, which saves the multiplications.
template <int Items, bool OneWord, class Word, class MoveAt>
__device__ void moveElements(Word* out, const Word* in, Index n, Index words, MoveAt moveAt) {
  if (OneWord) words = 1;
  const Index start = Index(blockIdx.x) * (blockDim.y * Items);
  const unsigned last = min(n - start, Index(blockDim.y * Items)) - 1;

  // Find the places. Each phase starts all its loads before the next needs any.
  Move moves[Items];
#pragma unroll
  for (int item = 0; item < Items; item++) moves[item] = moveAt(start + min(threadIdx.y + item * blockDim.y, last));
#pragma unroll
  for (int item = 0; item < Items; item++) {
    if (threadIdx.y + item * blockDim.y > last) moves[item].from = kNoElement;
  }

  // Move the words.
#pragma unroll 1
  for (Index word = OneWord ? 0 : threadIdx.x; word < words; word += OneWord ? 1 : blockDim.x) {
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
