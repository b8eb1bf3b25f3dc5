// Sorts groups of keys, each in the shared memory of one block, reading and writing every key once.
// That is the whole sort of a short array, and the last step of the route that countBuckets plans.
#include "group_bins.cuh"
#include "group_digits.cuh"
#include "group_settle.cuh"
#include "prefetch.cuh"
#include "sort_plan.cuh"

// With no valuesIn, the values are the keys' positions.
template <int Threads, int Rows, class Value>
__device__ void loadValues(Value* values, const Value* valuesIn, Span span) {
  const int left = span.length - threadIdx.x;
  Value own[Rows];
#pragma unroll
  for (int row = 0; row < Rows; row++) {
    const bool given = valuesIn && row * Threads < left;
    own[row] = given ? (valuesIn + span.start + threadIdx.x)[row * Threads] : Value(row * Threads + threadIdx.x);
  }
#pragma unroll
  for (int row = 0; row < Rows; row++) values[row * Threads + threadIdx.x] = own[row];
}

// With no plan there is one group, of n keys.
// The outputs may be the inputs: a block has all of a group before it writes any.
template <class Key, bool IsFloat, class Value, int Threads, int Rows, int BinBits, int BlocksPerProcessor,
          int SharedBytes>
__global__ __launch_bounds__(Threads, BlocksPerProcessor) void sortGroups(Key* keysOut, const Key* keysIn,
                                                                          Value* valuesOut, const Value* valuesIn,
                                                                          unsigned n, KeyOrder<Key, IsFloat> order,
                                                                          int beginBit, int endBit,
                                                                          const SortPlan* plan, const Span* groups) {
  extern __shared__ __align__(16) unsigned char sharedBytes[];
  auto& shared = *reinterpret_cast<GroupStorage<Key, Value, Threads, Rows, BinBits>*>(sharedBytes);
  static_assert(sizeof shared == SharedBytes, "the launch must ask for this much");

  const unsigned count = plan ? plan->groups : 1;
  if (blockIdx.x >= count) return;
  Span next = plan ? groups[blockIdx.x] : Span{0, n};
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) {
    const Span span = next;
    next = i + gridDim.x < count ? groups[i + gridDim.x] : Span{};
    const Group<Key, Value> group = {keysOut + span.start, keysIn + span.start, valuesOut + span.start,
                                     int(span.length)};
    if constexpr (kHasValues<Value>) loadValues<Threads, Rows>(shared.values, valuesIn, span);

    Key varying;
    const int unsettled = fillBins(group, order, endBit - beginBit == 8 * sizeof(Key), shared, varying);
    // Any sooner, and the next group would often leave the cache again before its turn.
    prefetchSpan<Threads>(keysIn + next.start, next.length);
    if (kHasValues<Value> && valuesIn) prefetchSpan<Threads>(valuesIn + next.start, next.length);
    if (unsettled == kNoBins) {
      sortByDigits(group, order, Key(varying & bitRange<Key>(beginBit, endBit)), shared);
      storeGroup(group, shared, [](Key key) { return key; });
    } else {
      if (unsettled > 1) settle<Key, Value>(shared, group.length, unsettled);
      storeGroup(group, shared, [&](Key rank) { return order.keyOf(rank); });
    }
    __syncthreads();  // the next group takes the same memory
  }
}
