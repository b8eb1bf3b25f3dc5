// Combines the totals of all earlier tiles while those tiles are still running.
//
// The totals form a tree with 32 children to a node. A tile posts its own total as a leaf, and the last tile under
// a node posts that node's. What comes before a tile is then its left siblings, its parent's left siblings, and so
// on up: one warp-wide read a level. The tree's shape fixes the order of operations, so floats give the same bits on
// every run, and their rounding error grows with its depth and not with the number of tiles.
//
// A tile waits only for lower tiles. Those have started, because the GPU starts blocks in order.
#pragma once

#include "mailbox.cuh"
#include "warp.cuh"

// A node holds each 32 bits of its value under a ready mark. The tree starts as zeros.
template <class T>
struct Node {
  static constexpr int kWords = (sizeof(T) + 3) / 4;
  static constexpr unsigned long long kReady = 1ull << 32;
  unsigned long long words[kWords];

  __device__ void set(T value) {
    unsigned halves[kWords] = {};
    memcpy(halves, &value, sizeof value);
#pragma unroll
    for (int i = 0; i < kWords; i++) post(&words[i], kReady | halves[i]);
  }

  __device__ T await() const {
    unsigned halves[kWords];
    while (true) {
      unsigned long long marks = kReady;
#pragma unroll
      for (int i = 0; i < kWords; i++) {
        const unsigned long long word = peek(&words[i]);
        marks &= word;
        halves[i] = unsigned(word);
      }
      if (marks) break;
      __nanosleep(300);  // hundreds of tiles poll the same few lines, and would slow the writer down
    }
    T value;
    memcpy(&value, halves, sizeof value);
    return value;
  }
};

// One whole warp of each block calls this, with the total of the block's tile. The levels lie one after another
// in `tree`, leaves first.
template <class Op, class T>
__device__ T tilePrefix(Node<T>* tree, T total) {
  unsigned node = blockIdx.x, width = gridDim.x;
  bool lastUnderNode = true;
  T prefix = Op::identity();
  while (true) {
    if (lastUnderNode && laneIndex() == 0) tree[node].set(total);
    if (node == 0) return prefix;

    const int place = node % kLanes;
    const T sibling = laneIndex() < place ? tree[node - place + laneIndex()].await() : Op::identity();
    const T siblings = warpScan<Op>(sibling).total;
    prefix = Op::apply(siblings, prefix);
    total = Op::apply(siblings, total);
    lastUnderNode &= place == kLanes - 1;

    tree += width;
    node /= kLanes;
    width = (width + kLanes - 1) / kLanes;
  }
}
