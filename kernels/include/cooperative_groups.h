// The part of cooperative groups that courses use: the block, tiles of a warp, and a thread's place in the grid.
#pragma once

namespace cooperative_groups {

// The block, or consecutive lanes of one warp. The other groups convert to it.
class thread_group {
 public:
  __device__ thread_group(unsigned rank, unsigned size, unsigned lanes) : rank_(rank), size_(size), lanes_(lanes) {}

  __device__ unsigned thread_rank() const { return rank_; }
  __device__ unsigned size() const { return size_; }
  __device__ unsigned num_threads() const { return size_; }
  __device__ void sync() const { lanes_ == kWholeBlock ? __syncthreads() : __syncwarp(lanes_); }

 protected:
  static constexpr unsigned kWholeBlock = 0;
  unsigned rank_, size_, lanes_;
};

class thread_block : public thread_group {
 public:
  __device__ thread_block() : thread_group(thread_rank(), size(), kWholeBlock) {}

  __device__ static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  __device__ static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  __device__ static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ static dim3 dim_threads() { return blockDim; }
  __device__ static dim3 group_dim() { return blockDim; }
  __device__ static void sync() { __syncthreads(); }
};

__device__ inline thread_block this_thread_block() { return {}; }

// The calling thread's tile of `size` lanes. The size is a power of two, at most 32.
__device__ inline thread_group tiled_partition(const thread_group&, unsigned size) {
  unsigned lane = thread_block::thread_rank() % 32, rank = lane % size;
  return {rank, size, (0xffffffffu >> (32 - size)) << (lane - rank)};
}

template <unsigned kSize, class Parent = void>
class thread_block_tile;

template <unsigned kSize>
class thread_block_tile<kSize, void> : public thread_group {
  static_assert(kSize >= 1 && kSize <= 32 && (kSize & (kSize - 1)) == 0, "a tile has 1, 2, 4, 8, 16 or 32 threads");

 public:
  __device__ explicit thread_block_tile(const thread_group& parent)
      : thread_group(tiled_partition(parent, kSize)),
        index_(parent.thread_rank() / kSize),
        count_((parent.size() + kSize - 1) / kSize) {}

  __device__ static constexpr unsigned size() { return kSize; }
  __device__ static constexpr unsigned num_threads() { return kSize; }
  __device__ unsigned meta_group_rank() const { return index_; }
  __device__ unsigned meta_group_size() const { return count_; }
  __device__ void sync() const { __syncwarp(lanes_); }

  template <class Value>
  __device__ Value shfl(Value value, int source) const {
    return by_words(value, [&](unsigned word) { return __shfl_sync(lanes_, word, source, kSize); });
  }
  template <class Value>
  __device__ Value shfl_up(Value value, unsigned delta) const {
    return by_words(value, [&](unsigned word) { return __shfl_up_sync(lanes_, word, delta, kSize); });
  }
  template <class Value>
  __device__ Value shfl_down(Value value, unsigned delta) const {
    return by_words(value, [&](unsigned word) { return __shfl_down_sync(lanes_, word, delta, kSize); });
  }
  template <class Value>
  __device__ Value shfl_xor(Value value, unsigned bits) const {
    return by_words(value, [&](unsigned word) { return __shfl_xor_sync(lanes_, word, bits, kSize); });
  }

  __device__ int any(int predicate) const { return ballot(predicate) != 0; }
  __device__ int all(int predicate) const { return ballot(!predicate) == 0; }
  // Bit i is the predicate of the tile's thread i.
  __device__ unsigned ballot(int predicate) const {
    return (__ballot_sync(lanes_, predicate) & lanes_) >> (__ffs(lanes_) - 1);
  }

 private:
  // A shuffle moves 32 bits, so a value of any other size goes word by word.
  template <class Value, class Shuffle>
  __device__ static Value by_words(Value value, Shuffle shuffle) {
    unsigned words[(sizeof(Value) + 3) / 4] = {};
    memcpy(words, &value, sizeof(Value));
#pragma unroll
    for (unsigned& word : words) word = shuffle(word);
    memcpy(&value, words, sizeof(Value));
    return value;
  }

  unsigned index_, count_;
};

template <unsigned kSize, class Parent>
class thread_block_tile : public thread_block_tile<kSize> {
 public:
  __device__ explicit thread_block_tile(const Parent& parent) : thread_block_tile<kSize>(parent) {}
};

template <unsigned kSize, class Parent>
__device__ thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<kSize, Parent>(parent);
}

class grid_group {
 public:
  __device__ static dim3 block_index() { return thread_block::group_index(); }
  __device__ static dim3 dim_blocks() { return gridDim; }
  __device__ static dim3 group_dim() { return gridDim; }
  __device__ static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  __device__ static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __device__ static unsigned long long size() { return num_blocks() * thread_block::size(); }
  __device__ static unsigned long long num_threads() { return size(); }
  __device__ static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }

  template <bool kLaunchIsCooperative = false>
  __device__ static void sync() {
    static_assert(kLaunchIsCooperative,
                  "gpunb cannot synchronize a whole grid: end the kernel here and launch another");
  }
};

__device__ inline grid_group this_grid() { return {}; }

template <class Group>
__device__ void sync(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
