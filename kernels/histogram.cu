// Counts the elements in each bin. A block counts its share of the array in shared memory, as far as that has room,
// and then adds to the counts in global memory, which start at 0. A share has fewer than 2^32 elements.
#include "bins.cuh"
#include "pack.cuh"

extern __shared__ unsigned counters[];

// Calls visit on each element of the block's share. Order does not matter, so the array is cut into an unaligned head,
// whole batches of packs, and a tail.
template <int Threads, int Loads, class T, class Visit>
__device__ void visitShare(const T* in, Index n, Index batchesEach, Visit visit) {
  constexpr int kItems = Pack<T>::kItems, kBatch = Threads * Loads * kItems;
  const Index head = min(n, Index((0 - reinterpret_cast<Bits>(in)) % 16 / sizeof(T))), batches = (n - head) / kBatch;
  const Index end = min(batches, (blockIdx.x + 1) * batchesEach);
  for (Index batch = blockIdx.x * batchesEach; batch < end; batch++) {
    Pack<T> packs[Loads];
#pragma unroll
    for (int load = 0; load < Loads; load++) {
      packs[load] = loadPack(in + head, (batch * Loads + load) * Threads + threadIdx.x);
    }
#pragma unroll
    for (int i = 0; i < Loads * kItems; i++) visit(packs[i / kItems].items[i % kItems]);
  }
#pragma unroll 1
  for (Index i = globalThread(); i < n - batches * kBatch; i += Index(gridDim.x) * Threads) {
    visit(in[i < head ? i : i + batches * kBatch]);
  }
}

// For bins that fit in shared memory. Each has 2^copyBits counters, and lanes use different ones, in different banks,
// so that equal values do not collide. Bytes are counted by value, which leaves only 256 to find a bin for.
// One more row of counters takes the values that have no bin, which spares a branch.
template <class T, class Rule, int Threads, int Loads>
__global__ __launch_bounds__(Threads, 1024 / Threads) void countFewBins(Rule rule, Bits* counts, unsigned bins,
                                                                        const T* in, Index n, Index batchesEach,
                                                                        int copyBits) {
  constexpr bool kByValue = sizeof(T) == 1;
  const unsigned rows = kByValue ? 256 : bins, copies = 1 << copyBits;
  for (unsigned i = threadIdx.x; i < (rows + 1) * copies; i += Threads) counters[i] = 0;
  __syncthreads();  // all counters are clear before any is used

  unsigned* const ownCopy = counters + (threadIdx.x & (copies - 1));
  visitShare<Threads, Loads>(in, n, batchesEach, [&](T x) {
    const unsigned row = kByValue ? static_cast<unsigned char>(x) : min(rule.binOf(x, bins), bins);
    atomicAdd(ownCopy + row * copies, 1);
  });
  __syncthreads();  // all elements are counted before the copies are added up

  for (unsigned row = threadIdx.x; row < rows; row += Threads) {
    unsigned sum = 0;
    for (unsigned copy = 0; copy < copies; copy++) sum += counters[row * copies + ((copy + row) & (copies - 1))];
    const unsigned bin = kByValue ? rule.binOf(T(row), bins) : row;
    if (sum != 0 && bin != kNoBin) atomicAdd(&counts[bin], Bits(sum));
  }
}

// Reads a word of shared memory that other threads may be changing with atomics.
__device__ inline unsigned peekShared(const unsigned* word) {
  unsigned value;
  asm volatile("ld.relaxed.cta.shared.u32 %0, [%1];" : "=r"(value) : "r"(unsigned(__cvta_generic_to_shared(word))));
  return value;
}

// For any number of bins. Atomics on one address in global memory take turns, which would make a crowded bin slow.
// So shared memory has 2^slotBits counters, each for the first bin that hashes to it. Crowded bins tend to come first.
template <class T, class Rule, int Threads, int Loads>
__global__ __launch_bounds__(Threads, 1024 / Threads) void countManyBins(Rule rule, Bits* counts, unsigned bins,
                                                                         const T* in, Index n, Index batchesEach,
                                                                         int slotBits) {
  const unsigned slots = 1 << slotBits;
  unsigned* const owners = counters + slots;
  for (unsigned slot = threadIdx.x; slot < slots; slot += Threads) counters[slot] = 0, owners[slot] = kNoBin;
  __syncthreads();  // all slots are free before any is claimed

  visitShare<Threads, Loads>(in, n, batchesEach, [&](T x) {
    const unsigned bin = rule.binOf(x, bins), slot = bin * 0x9e3779b9 >> (32 - slotBits);
    if (bin == kNoBin) return;
    unsigned owner = peekShared(&owners[slot]);
    if (owner == kNoBin) owner = atomicCAS(&owners[slot], kNoBin, bin);
    if (owner == kNoBin || owner == bin) {
      atomicAdd(&counters[slot], 1);
    } else {
      atomicAdd(&counts[bin], Bits(1));
    }
  });
  __syncthreads();  // all elements are counted before the slots are read

  for (unsigned slot = threadIdx.x; slot < slots; slot += Threads) {
    if (owners[slot] != kNoBin) atomicAdd(&counts[owners[slot]], Bits(counters[slot]));
  }
}
