// A sort of keys alone has NoValue for its type of values.
#pragma once

struct NoValue {};

template <class Value>
constexpr bool kHasValues = true;
template <>
constexpr bool kHasValues<NoValue> = false;

// The length of a shared array that only pairs need. Without values it is just enough to keep what follows aligned.
template <class Value>
__device__ constexpr int roomForValues(int length) {
  return kHasValues<Value> ? length : 16;
}
