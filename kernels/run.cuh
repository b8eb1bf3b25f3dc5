// What a stretch of a scan passes on to the next one. In a segmented scan, that may be cut off from all before it.
#pragma once

#include "warp.cuh"

template <class T>
struct Run {
  T value;   // the stretch's elements since its last cut, combined
  bool cut;  // a segment starts in the stretch
};

// A cut picks a value and does not compute one, so no NaN gets across it.
template <class Op, class T>
__device__ Run<T> join(Run<T> first, Run<T> second) {
  return {second.cut ? second.value : Op::apply(first.value, second.value), first.cut || second.cut};
}

// Joins the runs of a warp's lanes. Unless Segmented, none is cut, and nothing is spent on finding out.
template <class Op, bool Segmented, class T>
__device__ Scanned<Run<T>> warpScanRuns(Run<T> run) {
  const unsigned cuts = Segmented ? __ballot_sync(kAllLanes, run.cut) : 0;
  const int firstLane = Segmented ? 31 - __clz((cuts & (2 * lanesBelow() + 1)) | 1) : 0;
  const Scanned<T> values = warpScan<Op>(run.value, firstLane);
  return {{values.before, (cuts & lanesBelow()) != 0}, {values.total, cuts != 0}};
}
