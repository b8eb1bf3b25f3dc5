// What the kernels that count a sort's keys tell the ones that move them. The host queues the same launches for any
// data, and those that the plan leaves out return at once.
#pragma once

#include "key_order.cuh"

// It starts as zeros.
struct SortPlan {
  // From countBuckets. With groups, two passes order the keys by `bits` bits from `lowBit` up, and sortGroups does the
  // rest.
  unsigned groups, lowBit, bits;
  unsigned outliers, finishedBlocks;
  // From countDigits, which runs unless there are groups.
  unsigned liveDigits;  // a bit for each digit in which some keys differ
  unsigned unsorted;
};

// The positions of a group's keys.
struct alignas(8) Span {
  unsigned start, length;
};

// Passes alternate between the output and a spare array, and the last one writes the output. So the array that holds
// the input decides how many there may be.
enum class Source { kElsewhere, kOutput, kSpare };

struct Pass {
  int ordinal;  // how many passes run before this one; below 0 if it does not run
  int row;      // of the digit counts
  int shift;    // the digit is (rank >> shift) & mask
  unsigned mask;
  int lowBit;  // the passes before have ordered the keys by the bits from here up to `shift`
};

// Says what a launch does when `later` more follow it. The launches that do nothing come first.
__device__ inline Pass plannedPass(const SortPlan& plan, int later, Source source, int beginBit, int endBit) {
  if (plan.groups > 0) {
    const int lowBit = plan.lowBit, middle = lowBit + plan.bits / 2, top = lowBit + plan.bits;
    if (later == 0) return {1, 1, middle, digitMask(middle, top), lowBit};
    if (later > 1) return {-1};
    return {0, 0, lowBit, digitMask(lowBit, middle), lowBit};
  }
  unsigned digits = source == Source::kOutput && !plan.unsorted ? 0 : plan.liveDigits;
  // A pass on a digit that never varies is a copy. One is added if the keys would not end in the output.
  const bool odd = __popc(digits) % 2 == 1;
  const bool astray = source == Source::kOutput ? odd : source == Source::kSpare ? !odd : digits == 0;
  if (astray) digits |= digits + 1;  // sets the lowest bit that is clear
  const int ordinal = __popc(digits) - 1 - later;
  if (ordinal < 0) return {ordinal};
  for (int i = 0; i < ordinal; i++) digits &= digits - 1;
  const int row = __ffs(digits) - 1, shift = beginBit + row * kDigitBits;
  return {ordinal, row, shift, digitMask(shift, endBit), beginBit};
}
