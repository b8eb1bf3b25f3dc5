// CUB's sorts, behind C functions like those of peer.cu. *inSpare says which side of the double buffers the result is
// on.
#include <cub/device/device_radix_sort.cuh>
#include <cub/version.cuh>

namespace {

template <class Key>
int sortKeys(void* scratch, size_t* scratchBytes, Key* keys, Key* spare, int* inSpare, int n, cudaStream_t stream) {
  cub::DoubleBuffer<Key> k(keys, spare);
  const cudaError_t error = cub::DeviceRadixSort::SortKeys(scratch, *scratchBytes, k, n, 0, 8 * sizeof(Key), stream);
  *inSpare = k.selector;
  return error;
}

}  // namespace

extern "C" {

int cubVersion() { return CUB_VERSION; }

int sort_uint32(void* scratch, size_t* scratchBytes, unsigned* keys, unsigned* spare, int* inSpare, int n,
                cudaStream_t stream) {
  return sortKeys(scratch, scratchBytes, keys, spare, inSpare, n, stream);
}

int sort_uint64(void* scratch, size_t* scratchBytes, unsigned long long* keys, unsigned long long* spare, int* inSpare,
                int n, cudaStream_t stream) {
  return sortKeys(scratch, scratchBytes, keys, spare, inSpare, n, stream);
}

int sort_float32(void* scratch, size_t* scratchBytes, float* keys, float* spare, int* inSpare, int n,
                 cudaStream_t stream) {
  return sortKeys(scratch, scratchBytes, keys, spare, inSpare, n, stream);
}

// Sorts by the keys' lowest bits.
int sortPairs_uint32(void* scratch, size_t* scratchBytes, unsigned* keys, unsigned* spareKeys, unsigned* values,
                     unsigned* spareValues, int* inSpare, int bits, int n, cudaStream_t stream) {
  cub::DoubleBuffer<unsigned> k(keys, spareKeys), v(values, spareValues);
  const cudaError_t error = cub::DeviceRadixSort::SortPairs(scratch, *scratchBytes, k, v, n, 0, bits, stream);
  *inSpare = k.selector;
  return error;
}
}
