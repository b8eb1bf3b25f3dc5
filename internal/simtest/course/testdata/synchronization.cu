// Locks, barriers and queues.

// The first guess is any value at all, so every access is atomic.
__device__ void atomicMaxFloat(float* address, float value) {
  int seen = __float_as_int(-INFINITY), expected;
  do {
    expected = seen;
    seen = atomicCAS((int*)address, expected, __float_as_int(fmaxf(value, __int_as_float(expected))));
  } while (seen != expected);
}

__global__ void maxByCAS(const float* in, float* highest, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicMaxFloat(&highest[i % 7], in[i]);
}

// The textbooks' form, whose first guess is a plain read that the swap then confirms.
__global__ void addByCAS(const int* in, double* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  auto* word = reinterpret_cast<unsigned long long*>(total);
  for (unsigned long long guess = *word;;) {
    unsigned long long seen = atomicCAS(word, guess, __double_as_longlong(__longlong_as_double(guess) + in[i]));
    if (seen == guess) break;
    guess = seen;
  }
}

__device__ void lock(int* mutex) {
  while (atomicCAS(mutex, 0, 1) != 0) {
  }
  __threadfence();
}

__device__ void unlock(int* mutex) {
  __threadfence();
  atomicExch(mutex, 0);
}

// The lanes of a warp contend, which needs them to be scheduled independently.
__global__ void lockEveryThread(const int* in, int n, int* mutex, int* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  lock(mutex);
  *total += in[i];
  unlock(mutex);
}

// The form that also works when a warp runs in lockstep.
__global__ void lockInsideLoop(const int* in, int n, int* mutex, int* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (bool done = i >= n; !done;) {
    if (atomicExch(mutex, 1) == 0) {
      __threadfence();
      *total += in[i];
      unlock(mutex);
      done = true;
    }
  }
}

__global__ void lockPerBlock(const int* in, int n, int* mutex, int* total) {
  __shared__ int sum;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  if (i < n) atomicAdd(&sum, in[i]);
  __syncthreads();
  if (threadIdx.x == 0) {
    lock(mutex);
    *total += sum;
    unlock(mutex);
  }
}

// Safe only while all blocks fit on the device at once.
__device__ void gridBarrier(unsigned* arrivals, unsigned round) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrivals, 1);
    while (atomicAdd(arrivals, 0) < round * gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
}

__global__ void stepsWithGridBarrier(int* from, int* to, int n, int steps, unsigned* arrivals) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int step = 1; step <= steps; step++) {
    if (i < n) to[i] = from[i] + from[(i + 50) % n];
    gridBarrier(arrivals, step);
    int* written = to;
    to = from;
    from = written;
  }
}

// Blocks take rows of unequal length until none is left.
__global__ void workQueue(const int* starts, const int* values, int rows, int* nextRow, int* sums) {
  __shared__ int row;
  while (true) {
    if (threadIdx.x == 0) row = atomicAdd(nextRow, 1);
    __syncthreads();
    if (row >= rows) break;
    for (int e = starts[row] + threadIdx.x; e < starts[row + 1]; e += blockDim.x) atomicAdd(&sums[row], values[e]);
    __syncthreads();
  }
}

__global__ void blockVotes(const int* in, int n, int3* votes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, value = i < n ? in[i] : 1;
  int even = __syncthreads_count(value % 2 == 0), anyZero = __syncthreads_or(value == 0);
  int allSmall = __syncthreads_and(value < 99);
  if (threadIdx.x == 0) votes[blockIdx.x] = make_int3(even, anyZero != 0, allSmall != 0);
}

__global__ void warpVotes(const int* in, int n, int3* votes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, value = i < n ? in[i] : 1;
  int3 vote = {__popc(__ballot_sync(~0u, value % 2 == 0)), __any_sync(~0u, value == 0) != 0,
               __all_sync(~0u, value < 99) != 0};
  if (i % 32 == 0 && i < n) votes[i / 32] = vote;
}

// One block follows links to their roots, until no thread has a change.
__global__ void pointerJumping(int* parent) {
  bool changed;
  do {
    int above = parent[parent[threadIdx.x]];
    changed = above != parent[threadIdx.x];
    __syncthreads();
    parent[threadIdx.x] = above;
  } while (__syncthreads_or(changed));
}

// Threads that have left do not hold up the barrier.
__global__ void returnBeforeBarrier(int* data, int n) {
  __shared__ int part[96];
  int first = blockIdx.x * blockDim.x, i = first + threadIdx.x;
  if (i >= n) return;
  part[threadIdx.x] = data[i];
  __syncthreads();
  data[i] = part[min(96, n - first) - 1 - threadIdx.x];
}

// The halves of a warp meet at a __syncwarp from different branches.
__global__ void syncwarpInBranches(int* data) {
  __shared__ int box[64];
  int t = threadIdx.x;
  if (t & 16) {
    box[t] = data[t] * 3;
    __syncwarp();
    data[t] = box[t - 16] - 1;
  } else {
    box[t] = data[t] + 7;
    __syncwarp();
    data[t] = box[t + 16] ^ 5;
  }
}

__global__ void carvedShared(const double* values, const short* picks, double* out, int n) {
  extern __shared__ __align__(8) unsigned char arena[];
  double* valuesHere = reinterpret_cast<double*>(arena);
  short* picksHere = reinterpret_cast<short*>(valuesHere + blockDim.x);
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  valuesHere[t] = i < n ? values[i] : 0;
  picksHere[t] = i < n ? picks[i] : 0;
  __syncthreads();
  if (i < n) out[i] = valuesHere[picksHere[t ^ 1]];
}
