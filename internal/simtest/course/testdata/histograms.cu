// Counting and compaction.

const int kBins = 64;

__global__ void histogramGlobal(const unsigned char* data, int n, unsigned* bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[data[i] / 4], 1);
}

__global__ void histogramShared(const unsigned char* data, int n, unsigned* bins) {
  __shared__ unsigned mine[kBins];
  for (int b = threadIdx.x; b < kBins; b += blockDim.x) mine[b] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    atomicAdd(mine + (data[i] >> 2), 1u);
  }
  __syncthreads();
  for (int b = threadIdx.x; b < kBins; b += blockDim.x) {
    if (mine[b] > 0) atomicAdd(bins + b, mine[b]);
  }
}

__global__ void histogramMatch(const unsigned char* data, int n, unsigned* bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned working = __ballot_sync(0xffffffff, i < n);
  if (i >= n) return;
  int bin = data[i] / 4;
  unsigned peers = __match_any_sync(working, bin);
  if (threadIdx.x % 32 == __ffs(peers) - 1) atomicAdd(&bins[bin], __popc(peers));
}

__global__ void histogramLocal(const unsigned char* data, int n, unsigned* bins) {
  unsigned short mine[kBins] = {0};
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) mine[data[i] / 4]++;
  for (int b = 0; b < kBins; b++) {
    if (mine[b]) atomicAdd(&bins[b], mine[b]);
  }
}

__global__ void weightedHistogram(const unsigned char* data, const double* weights, int n, double* bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[data[i] / 4], weights[i]);
}

__global__ void compactAtomic(const int* in, int n, int* out, int* count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] % 3 == 0) out[atomicAdd(count, 1)] = in[i];
}

__global__ void compactBallot(const int* in, int n, int* out, int* count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
  bool keep = i < n && in[i] % 3 == 0;
  unsigned keepers = __ballot_sync(0xffffffff, keep);
  int first = 0;
  if (lane == 0) first = atomicAdd(count, __popc(keepers));
  first = __shfl_sync(0xffffffff, first, 0);
  if (keep) out[first + __popc(keepers & ((1u << lane) - 1))] = in[i];
}

// Right for whichever lanes happen to arrive together.
__device__ int takeSlot(int* count) {
  unsigned together = __activemask(), below;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  int rank = __popc(together & below), first = 0;
  if (rank == 0) first = atomicAdd(count, __popc(together));
  return __shfl_sync(together, first, __ffs(together) - 1) + rank;
}

__global__ void compactActiveMask(const int* in, int n, int* out, int* count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] % 3 == 0) out[takeSlot(count)] = in[i];
}

__global__ void markSeen(const int* in, int n, unsigned* bitmap) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicOr(&bitmap[in[i] / 32], 1u << in[i] % 32);
}

// Open addressing, with 0 for an empty slot.
__global__ void hashInsert(const int* keys, int n, int* slots, unsigned capacity) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (unsigned at = keys[i] * 2654435761u % capacity;; at = (at + 1) % capacity) {
    int found = atomicCAS(&slots[at], 0, keys[i]);
    if (found == 0 || found == keys[i]) return;
  }
}
