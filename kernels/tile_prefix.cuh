// Combines the totals of all earlier tiles while those tiles are still running.
//
// The totals form a tree with 32 children to a node. A tile posts its own total as a leaf, and the last tile under
// a node posts that node's. What comes before a tile is then its left siblings, its parent's left siblings, and so
// on up: one warp-wide read a level. The tree's shape fixes the order of operations, so floats give the same bits on
// every run, and their rounding error grows with its depth and not with the number of tiles.
//
// A tile waits only for lower tiles. Those have started, because the GPU starts blocks in order.
// In a segmented scan it waits only for those back to the nearest cut, and a tile with a cut posts without waiting.
#pragma once

#include "mailbox.cuh"
#include "run.cuh"

// A node holds each 32 bits of its value under a ready mark. The tree starts as zeros.
template <class T>
struct Node {
  static constexpr int kWords = (sizeof(T) + 3) / 4;
  static constexpr unsigned long long kReady = 1ull << 32, kCut = 2ull << 32;
  unsigned long long words[kWords];

  __device__ void set(T value, bool cut = false) {
    unsigned halves[kWords] = {};
    memcpy(halves, &value, sizeof value);
#pragma unroll
    for (int i = 0; i < kWords; i++) post(&words[i], (cut ? kReady | kCut : kReady) | halves[i]);
  }

  // Reports whether the node is set. If it is not, `run` means nothing.
  __device__ bool poll(Run<T>& run) const {
    unsigned halves[kWords];
    unsigned long long marks = kReady | kCut;
#pragma unroll
    for (int i = 0; i < kWords; i++) {
      const unsigned long long word = peek(&words[i]);
      marks &= word;
      halves[i] = unsigned(word);
    }
    memcpy(&run.value, halves, sizeof run.value);
    run.cut = marks & kCut;
    return marks & kReady;
  }

  // Hundreds of tiles poll the same few lines, and would slow the writer down.
  static __device__ void pause() { __nanosleep(300); }

  __device__ T await() const {
    Run<T> run;
    while (!poll(run)) pause();
    return run.value;
  }
};

// Waits for nodes 0 to count - 1, or for those from the last cut on, and joins them. A whole warp calls this.
template <class Op, bool Segmented, class T>
__device__ Run<T> joinNodes(const Node<T>* nodes, int count) {
  Run<T> run = {Op::identity(), false};
  if constexpr (Segmented) {
    bool ready = laneIndex() >= count || nodes[laneIndex()].poll(run);
    while (true) {
      // No lane is in both masks, so the greater has the highest lane. What lanes left of a cut hold is dropped.
      const unsigned missing = __ballot_sync(kAllLanes, !ready), cuts = __ballot_sync(kAllLanes, run.cut);
      if (missing <= cuts) break;
      // The nearest missing node is needed for certain, and may make the others needless.
      const Node<T>& needed = nodes[31 - __clz(missing)];
      for (bool arrived = false; !arrived;) {
        Node<T>::pause();
        Run<T> unused;
        arrived = needed.poll(unused);
        if (!ready) ready = nodes[laneIndex()].poll(run);
      }
    }
  } else {
    if (laneIndex() < count) run.value = nodes[laneIndex()].await();
  }
  return warpScanRuns<Op, Segmented>(run).total;
}

// Goes from the block's leaf towards the root. It joins what lies left of that path to `prefix`, until that is cut,
// and if `posts`, it sets the nodes that end with this tile.
template <class Op, bool Segmented, class T>
__device__ T climb(Node<T>* tree, Run<T> total, Run<T> prefix, bool posts) {
  unsigned node = blockIdx.x, width = gridDim.x;
  while (true) {
    if (posts && laneIndex() == 0) tree[node].set(total.value, total.cut);
    if (node == 0) return prefix.value;

    const int place = node % kLanes;
    if (!prefix.cut) {
      const Run<T> siblings = joinNodes<Op, Segmented>(tree + (node - place), place);
      prefix = join<Op>(siblings, prefix);
      total = join<Op>(siblings, total);
    }
    posts &= place == kLanes - 1;
    if (prefix.cut && !posts) return prefix.value;

    tree += width;
    node /= kLanes;
    width = (width + kLanes - 1) / kLanes;
  }
}

// One whole warp of each block calls this, with the total of the block's tile. The levels lie one after another
// in `tree`, leaves first.
template <class Op, class T>
__device__ T tilePrefix(Node<T>* tree, T total) {
  return climb<Op, false>(tree, Run<T>{total, false}, Run<T>{Op::identity(), false}, true);
}

// The same for a segmented scan. A tile that starts with a cut needs nothing from the others.
template <class Op, class T>
__device__ T tilePrefix(Node<T>* tree, Run<T> total, bool startsWithCut) {
  if (total.cut) climb<Op, true>(tree, total, Run<T>{Op::identity(), true}, true);
  if (startsWithCut) return Op::identity();
  return climb<Op, true>(tree, total, Run<T>{Op::identity(), false}, !total.cut);
}
