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

#include "tile_node.cuh"

// Waits for nodes 0 to count - 1, or for those from the last cut on, and joins them. A whole warp calls this.
template <class Op, bool Segmented, class T>
__device__ Run<T> joinNodes(const Node<T>* nodes, Epoch epoch, int count) {
  Run<T> run = {Op::identity(), false};
  if constexpr (Segmented) {
    bool ready = laneIndex() >= count || nodes[laneIndex()].poll(epoch, run);
    while (true) {
      // No lane is in both masks, so the greater has the highest lane. What lanes left of a cut hold is dropped.
      const unsigned missing = __ballot_sync(kAllLanes, !ready), cuts = __ballot_sync(kAllLanes, run.cut);
      if (missing <= cuts) break;
      // The nearest missing node is needed for certain, and may make the others needless.
      const Node<T>& needed = nodes[31 - __clz(missing)];
      for (bool arrived = false; !arrived;) {
        Node<T>::pause();
        Run<T> unused;
        arrived = needed.poll(epoch, unused);
        if (!ready) ready = nodes[laneIndex()].poll(epoch, run);
      }
    }
  } else {
    if (laneIndex() < count) run.value = nodes[laneIndex()].await(epoch);
  }
  return warpScanRuns<Op, Segmented>(run).total;
}

// Goes from the block's leaf towards the root. It joins what lies left of that path to `prefix`, until that is cut,
// and if `posts`, it sets the nodes that end with this tile.
template <class Op, bool Segmented, class T>
__device__ T climb(Node<T>* tree, Epoch epoch, Run<T> total, Run<T> prefix, bool posts) {
  unsigned node = blockIdx.x, width = gridDim.x;
  while (true) {
    if (posts && laneIndex() == 0) tree[node].set(epoch, total.value, total.cut);
    if (node == 0) return prefix.value;

    const int place = node % kLanes;
    if (!prefix.cut) {
      const Run<T> siblings = joinNodes<Op, Segmented>(tree + (node - place), epoch, place);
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
__device__ T tilePrefix(Node<T>* tree, Epoch epoch, T total) {
  return climb<Op, false>(tree, epoch, Run<T>{total, false}, Run<T>{Op::identity(), false}, true);
}

// The same for a segmented scan. A tile that starts with a cut needs nothing from the others.
template <class Op, class T>
__device__ T tilePrefix(Node<T>* tree, Epoch epoch, Run<T> total, bool startsWithCut) {
  if (total.cut) climb<Op, true>(tree, epoch, total, Run<T>{Op::identity(), true}, true);
  if (startsWithCut) return Op::identity();
  return climb<Op, true>(tree, epoch, total, Run<T>{Op::identity(), false}, !total.cut);
}
