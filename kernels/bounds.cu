// Reports the first of n unsigned values that is not from low to low + span.
#include "bounds.cuh"

template <class T>
__global__ void firstOutside(Verdict* verdict, const T* values, Index n, T low, T span) {
  checkBounds(verdict, values, n, low, span, [](const Pack<T>&, int) {});
}
