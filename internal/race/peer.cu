// The peers, behind C functions that the race loads. Each returns a CUDA error code.
// As in CUB itself, a call with no scratch memory only sets *scratchBytes.
#include <cuda.h>

#include <cub/cub.cuh>

extern "C" {

int cubVersion() { return CUB_VERSION; }

int copy(unsigned* out, const unsigned* in, int n, cudaStream_t stream) {
  return cudaMemcpyAsync(out, in, sizeof *in * n, cudaMemcpyDeviceToDevice, stream);
}

int exclusiveSum(void* scratch, size_t* scratchBytes, unsigned* out, const unsigned* in, int n, cudaStream_t stream) {
  return cub::DeviceScan::ExclusiveSum(scratch, *scratchBytes, in, out, n, stream);
}

// Fetches the count, as gpunb.Split does.
int partition(void* scratch, size_t* scratchBytes, unsigned* out, const unsigned* in, const unsigned* flags,
              int* deviceCount, int* hostCount, int n, cudaStream_t stream) {
  cudaError_t error = cub::DevicePartition::Flagged(scratch, *scratchBytes, in, flags, out, deviceCount, n, stream);
  if (error || !scratch) return error;
  error = cudaMemcpyAsync(hostCount, deviceCount, sizeof *hostCount, cudaMemcpyDeviceToHost, stream);
  return error ? error : cudaStreamSynchronize(stream);
}

// Sorts keys, and values unless they are null. *inSpare says which side the result is on.
int sort(void* scratch, size_t* scratchBytes, unsigned* keys, unsigned* spareKeys, unsigned* values,
         unsigned* spareValues, int* inSpare, int n, cudaStream_t stream) {
  cub::DoubleBuffer<unsigned> k(keys, spareKeys), v(values, spareValues);
  const cudaError_t error = values ? cub::DeviceRadixSort::SortPairs(scratch, *scratchBytes, k, v, n, 0, 32, stream)
                                   : cub::DeviceRadixSort::SortKeys(scratch, *scratchBytes, k, n, 0, 32, stream);
  *inSpare = k.selector;
  return error;
}

// Launches one block of a vecAdd kernel over and over, with nothing around the driver's call.
int launchMany(decltype(&cuLaunchKernel) launch, CUfunction kernel, void** args, int threads, int times,
               CUstream stream) {
  for (int i = 0; i < times; i++) {
    if (CUresult error = launch(kernel, 1, 1, 1, threads, 1, 1, 0, stream, args, nullptr)) return error;
  }
  return 0;
}
}
