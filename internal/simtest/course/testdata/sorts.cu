// Sorts and searches.

__device__ void order(int& low, int& high) {
  if (low > high) {
    int kept = low;
    low = high;
    high = kept;
  }
}

// Each block sorts its own part, padded to the block's size.
__global__ void bitonicShared(int* data, int n) {
  extern __shared__ int keys[];
  unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  keys[t] = i < n ? data[i] : INT_MAX;
  __syncthreads();
  for (unsigned run = 2; run <= blockDim.x; run <<= 1) {
    for (unsigned bit = run >> 1; bit > 0; bit >>= 1) {
      unsigned partner = t ^ bit;
      if (partner > t) {
        if (t & run) {
          order(keys[partner], keys[t]);
        } else {
          order(keys[t], keys[partner]);
        }
      }
      __syncthreads();
    }
  }
  if (i < n) data[i] = keys[t];
}

__global__ void bitonicStep(int* data, int n, int run, int bit) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ bit;
  if (i >= n || partner < i) return;
  i& run ? order(data[partner], data[i]) : order(data[i], data[partner]);
}

__global__ void bitonicWarp(int* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = i % 32, key = i < n ? data[i] : INT_MAX;
  for (int run = 2; run <= 32; run *= 2) {
    for (int bit = run / 2; bit > 0; bit /= 2) {
      int other = __shfl_xor_sync(0xffffffff, key, bit);
      key = !(lane & run) == !(lane & bit) ? min(key, other) : max(key, other);
    }
  }
  if (i < n) data[i] = key;
}

__global__ void oddEvenSort(int* data, int n) {
  int* part = data + blockIdx.x * blockDim.x;
  int length = min(blockDim.x, n - blockIdx.x * blockDim.x);
  for (int phase = 0; phase < length; phase++) {
    int left = 2 * threadIdx.x + phase % 2;
    if (left + 1 < length) order(part[left], part[left + 1]);
    __syncthreads();
  }
}

__global__ void rankSort(int* data, int n) {
  extern __shared__ int keys[];
  int first = blockIdx.x * blockDim.x, length = min((int)blockDim.x, n - first), t = threadIdx.x;
  if (t < length) keys[t] = data[first + t];
  __syncthreads();
  if (t >= length) return;
  int rank = 0;
  for (int j = 0; j < length; j++) rank += keys[j] < keys[t] || (keys[j] == keys[t] && j < t);
  data[first + rank] = keys[t];
}

// One bit at a time, for keys from 0 to 1023.
__global__ void radixSortBlock(int* data, int n) {
  extern __shared__ int keys[];
  __shared__ int onesInWarp[32];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t, key = i < n ? data[i] : 1023;
  for (int bit = 0; bit < 10; bit++) {
    int one = key >> bit & 1;
    unsigned votes = __ballot_sync(0xffffffff, one);
    if (t % 32 == 0) onesInWarp[t / 32] = __popc(votes);
    int zeros = __syncthreads_count(!one), onesBefore = __popc(votes & ~(~0u << t % 32));
    for (int warp = 0; warp < t / 32; warp++) onesBefore += onesInWarp[warp];
    keys[one ? zeros + onesBefore : t - onesBefore] = key;
    __syncthreads();
    key = keys[t];
  }
  if (i < n) data[i] = key;
}

__global__ void mergeRuns(const int* in, int* out, int n, int width) {
  int start = 2 * width * (blockIdx.x * blockDim.x + threadIdx.x);
  int middle = min(start + width, n), end = min(start + 2 * width, n);
  for (int k = start, i = start, j = middle; k < end; k++) {
    out[k] = i < middle && (j >= end || in[i] <= in[j]) ? in[i++] : in[j++];
  }
}

__device__ int countBelow(const int* sorted, int n, int key) {
  int low = 0, high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Each element finds its place by a binary search of the other run.
__global__ void mergeByRank(const int* in, int* out, int n, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int start = i - i % (2 * width), middle = min(start + width, n), end = min(start + 2 * width, n);
  if (i < middle) {
    out[i + countBelow(in + middle, end - middle, in[i])] = in[i];
  } else {
    out[start + i - middle + countBelow(in + start, width, in[i] + 1)] = in[i];
  }
}
