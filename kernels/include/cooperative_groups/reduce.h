// Reduction over a tile of a warp.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

#define GPUNB_OPERATION(name, result)                                      \
  template <class Value>                                                   \
  struct name {                                                            \
    __device__ Value operator()(Value a, Value b) const { return result; } \
  }
GPUNB_OPERATION(plus, a + b);
GPUNB_OPERATION(less, (b < a ? b : a));
GPUNB_OPERATION(greater, (a < b ? b : a));
GPUNB_OPERATION(bit_and, (a & b));
GPUNB_OPERATION(bit_or, (a | b));
GPUNB_OPERATION(bit_xor, (a ^ b));
#undef GPUNB_OPERATION

// Gives every thread of the tile the combination of all their values.
template <unsigned kSize, class Parent, class Value, class Operation>
__device__ Value reduce(const thread_block_tile<kSize, Parent>& tile, Value value, Operation combine) {
#pragma unroll
  for (unsigned distance = kSize / 2; distance > 0; distance /= 2)
    value = combine(value, tile.shfl_xor(value, distance));
  return value;
}

}  // namespace cooperative_groups
