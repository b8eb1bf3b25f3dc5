// The peers, behind C functions that the race loads. Each returns a CUDA error code.
// As in CUB itself, a call with no scratch memory only sets *scratchBytes.
#include <cuda.h>
#include <dlfcn.h>

#include <cub/cub.cuh>

namespace {

// Follows work that leaves a result on the device. gpunb's calls return theirs, so the peer fetches it too.
template <class T>
int fetch(cudaError_t error, void* scratch, T* onHost, const T* onDevice, cudaStream_t stream) {
  if (error || !scratch) return error;
  error = cudaMemcpyAsync(onHost, onDevice, sizeof *onHost, cudaMemcpyDeviceToHost, stream);
  return error ? error : cudaStreamSynchronize(stream);
}

// The driver is not linked, so that this builds on a machine that has none.
template <class Function>
Function* fromDriver(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), name));
}

}  // namespace

extern "C" {

int cubVersion() { return CUB_VERSION; }

int copy(unsigned* out, const unsigned* in, int n, cudaStream_t stream) {
  return cudaMemcpyAsync(out, in, sizeof *in * n, cudaMemcpyDeviceToDevice, stream);
}

int exclusiveSum(void* scratch, size_t* scratchBytes, unsigned* out, const unsigned* in, int n, cudaStream_t stream) {
  return cub::DeviceScan::ExclusiveSum(scratch, *scratchBytes, in, out, n, stream);
}

int exclusiveSumFloat(void* scratch, size_t* scratchBytes, float* out, const float* in, int n, cudaStream_t stream) {
  return cub::DeviceScan::ExclusiveSum(scratch, *scratchBytes, in, out, n, stream);
}

int exclusiveSumByKey(void* scratch, size_t* scratchBytes, unsigned* out, const unsigned* in, const unsigned* keys,
                      int n, cudaStream_t stream) {
  return cub::DeviceScan::ExclusiveSumByKey(scratch, *scratchBytes, keys, in, out, n, cuda::std::equal_to<>(), stream);
}

int exclusiveSumByKeyFloat(void* scratch, size_t* scratchBytes, float* out, const float* in, const unsigned* keys,
                           int n, cudaStream_t stream) {
  return cub::DeviceScan::ExclusiveSumByKey(scratch, *scratchBytes, keys, in, out, n, cuda::std::equal_to<>(), stream);
}

int sum(void* scratch, size_t* scratchBytes, const unsigned* in, unsigned* deviceSum, unsigned* hostSum, int n,
        cudaStream_t stream) {
  return fetch(cub::DeviceReduce::Sum(scratch, *scratchBytes, in, deviceSum, n, stream), scratch, hostSum, deviceSum,
               stream);
}

int sumFloat(void* scratch, size_t* scratchBytes, const float* in, float* deviceSum, float* hostSum, int n,
             cudaStream_t stream) {
  return fetch(cub::DeviceReduce::Sum(scratch, *scratchBytes, in, deviceSum, n, stream), scratch, hostSum, deviceSum,
               stream);
}

int compact(void* scratch, size_t* scratchBytes, unsigned* out, const unsigned* in, const unsigned* flags,
            int* deviceCount, int* hostCount, int n, cudaStream_t stream) {
  return fetch(cub::DeviceSelect::Flagged(scratch, *scratchBytes, in, flags, out, deviceCount, n, stream), scratch,
               hostCount, deviceCount, stream);
}

int compactFloat(void* scratch, size_t* scratchBytes, float* out, const float* in, const unsigned* flags,
                 int* deviceCount, int* hostCount, int n, cudaStream_t stream) {
  return fetch(cub::DeviceSelect::Flagged(scratch, *scratchBytes, in, flags, out, deviceCount, n, stream), scratch,
               hostCount, deviceCount, stream);
}

int partition(void* scratch, size_t* scratchBytes, unsigned* out, const unsigned* in, const unsigned* flags,
              int* deviceCount, int* hostCount, int n, cudaStream_t stream) {
  return fetch(cub::DevicePartition::Flagged(scratch, *scratchBytes, in, flags, out, deviceCount, n, stream), scratch,
               hostCount, deviceCount, stream);
}

int histogram(void* scratch, size_t* scratchBytes, int* counts, const unsigned* in, int bins, unsigned end, int n,
              cudaStream_t stream) {
  return cub::DeviceHistogram::HistogramEven(scratch, *scratchBytes, in, counts, bins + 1, 0u, end, n, stream);
}

// A copy from pageable memory may return before its last bytes have arrived.
int upload(CUdeviceptr out, const unsigned* in, int n) {
  static const auto plainCopy = fromDriver<decltype(cuMemcpyHtoD)>("cuMemcpyHtoD_v2");
  if (CUresult error = plainCopy(out, in, sizeof *in * n)) return error;
  return cudaDeviceSynchronize();
}

int download(unsigned* out, CUdeviceptr in, int n) {
  static const auto plainCopy = fromDriver<decltype(cuMemcpyDtoH)>("cuMemcpyDtoH_v2");
  return plainCopy(out, in, sizeof *out * n);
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
