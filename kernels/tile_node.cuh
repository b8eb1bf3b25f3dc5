// A value that one block hands to later blocks of its launch, through memory that needs no clearing.
//
// Each word holds 32 bits of the value, a bit for a cut, and the epoch of the launch that wrote it. The host gives a
// launch memory that no other is using, and an epoch that none of its words has yet. So what earlier launches left
// there reads as not set, whatever its type was.
#pragma once

#include "mailbox.cuh"
#include "run.cuh"

using Epoch = unsigned;  // from 1 to 2^31 - 1

template <class T>
struct Node {
  static constexpr int kWords = (sizeof(T) + 3) / 4;
  unsigned long long words[kWords];

  __device__ void set(Epoch epoch, T value, bool cut = false) {
    unsigned halves[kWords] = {};
    memcpy(halves, &value, sizeof value);
    const unsigned long long mark = 2 * epoch + cut;
#pragma unroll
    for (int i = 0; i < kWords; i++) post(&words[i], mark << 32 | halves[i]);
  }

  // Reports whether the node is set. If it is not, `run` has no cut, and its value means nothing.
  __device__ bool poll(Epoch epoch, Run<T>& run) const {
    unsigned halves[kWords];
    unsigned difference = 0;  // ends as 0, or as 1 for a cut, only if all words are of this epoch
#pragma unroll
    for (int i = 0; i < kWords; i++) {
      const unsigned long long word = peek(&words[i]);
      difference |= unsigned(word >> 32) ^ 2 * epoch;
      halves[i] = unsigned(word);
    }
    memcpy(&run.value, halves, sizeof run.value);
    run.cut = difference == 1;
    return difference <= 1;
  }

  // Hundreds of tiles poll the same few lines, and would slow the writer down.
  static __device__ void pause() { __nanosleep(300); }

  // The node must be an earlier block's. That has started, because the GPU starts blocks in order.
  __device__ T await(Epoch epoch) const {
    Run<T> run;
    while (!poll(epoch, run)) pause();
    return run.value;
  }
};
