// One pass of a stable radix sort: it orders keys by one digit of up to 8 bits, reading and writing each once.
// Passes run from the lowest digit up, after one kernel has counted for all of them (Adinets and Merrill's Onesweep).
//
// A block takes a tile, a warp takes Rows consecutive rows of it, and a row is one key for each lane. Keys with
// equal digits keep the order of tile, warp, row and lane, which is their order in the input.
// A tile writes one run of keys for each digit, and short runs waste the cache's bandwidth, so tiles are large.
#include "digit_chain.cuh"
#include "digit_places.cuh"
#include "pack.cuh"
#include "prefetch.cuh"
#include "sort_plan.cuh"
#include "tile_pieces.cuh"

template <class Key, class Value, class Count, int Threads, int Rows>
struct SortStorage {
  Key keys[Threads * Rows];
  Value values[roomForValues<Value>(Threads * Rows)];
  WarpPlaces places[Threads / kLanes];
  TilePieces<Count, Threads * Rows> pieces;
  Count warpTotals[kDigits / kLanes];
};

// Holds a digit for each row, four to a register.
template <int Rows>
struct PackedDigits {
  unsigned words[(Rows + 3) / 4];

  // Rows are set in order.
  __device__ void set(int row, unsigned digit) {
    unsigned& word = words[row / 4];
    word = row % 4 == 0 ? digit : word + (digit << row % 4 * kDigitBits);
    asm("" : "+r"(word));  // or the compiler keeps the digits apart after all
  }
  __device__ unsigned operator[](int row) const { return __byte_perm(words[row / 4], 0, 0x4440 + row % 4); }
};

// With no input of values, they are the keys' positions. Count must hold 4 times the length, rounded up to whole tiles.
template <class Key, bool IsFloat, class Value, class Count, int Threads, int Rows, int BlocksPerProcessor,
          int SharedBytes>
__global__ __launch_bounds__(Threads, BlocksPerProcessor) void sortPass(
    Key* keysOut, const Key* keysBefore, const Key* keysInput, Value* valuesOut, const Value* valuesBefore,
    const Value* valuesInput, Index n, KeyOrder<Key, IsFloat> order, int beginBit, int endBit,
    const SortPlan* __restrict__ plan, int launchesAfter, Source source, const Count* digitCounts, Count* chainWords) {
  static_assert(Threads >= kDigits, "each digit needs a thread");
  constexpr int kTile = Threads * Rows, kWarps = Threads / kLanes;
  extern __shared__ __align__(16) unsigned char sharedBytes[];
  auto& shared = *reinterpret_cast<SortStorage<Key, Value, Count, Threads, Rows>*>(sharedBytes);
  static_assert(sizeof shared == SharedBytes, "the launch must ask for this much");

  // The first pass that runs reads the sort's input, and the others what the launch before them wrote.
  const Pass pass = plannedPass(*plan, launchesAfter, source, beginBit, endBit);
  if (pass.ordinal < 0) return;
  const Key* const keysIn = pass.ordinal == 0 ? keysInput : keysBefore;
  const Value* const valuesIn = pass.ordinal == 0 ? valuesInput : valuesBefore;

  // 1. Load the tile. The last one is padded with keys that stay at its end.
  const Index tileStart = Index(blockIdx.x) * kTile;
  const int length = int(min(n - tileStart, Index(kTile)));
  const int first = warpIndex() * kLanes * Rows + laneIndex();
  Key keys[Rows];
  if (length == kTile) {
#pragma unroll
    for (int row = 0; row < Rows; row++) keys[row] = (keysIn + tileStart + first)[row * kLanes];
  } else {
#pragma unroll
    for (int row = 0; row < Rows; row++) {
      keys[row] = row * kLanes < length - first ? (keysIn + tileStart + first)[row * kLanes] : order.last();
    }
  }
  // Registers have no room for a whole tile of values too. These wait in the cache, and come a few rows ahead of use.
  constexpr int kRowsAhead = 12;
  Value values[Rows];
  const int valuesLeft = valuesIn ? length - first : 0;
  const auto loadValue = [&](int row) {
    if constexpr (kHasValues<Value>) {
      const Index at = tileStart + first + row * kLanes;
      if (row < Rows) values[row] = row * kLanes < valuesLeft ? valuesIn[at] : Value(at);
    }
  };
#pragma unroll
  for (int row = 0; row < kRowsAhead; row++) loadValue(row);
  if (kHasValues<Value> && valuesIn) prefetchTile<Threads, kTile>(valuesIn, tileStart, n);

  // The order within a digit is free if equal ranks mean equal keys, and the earlier passes found this tile's keys
  // alike. Those passes have sorted it, so its ends tell. Integers differ in the same bits as their ranks.
  bool orderMatters = true;
  if constexpr (!IsFloat && !kHasValues<Value>) {
    if (length == kTile && endBit - beginBit == 8 * sizeof(Key)) {
      orderMatters =
          ((keysIn[tileStart] ^ keysIn[tileStart + kTile - 1]) & bitRange<Key>(pass.lowBit, pass.shift)) != 0;
    }
  }

  // 2. Each warp counts its digits.
  WarpPlaces& places = shared.places[warpIndex()];
  clearPlaces(places);
  if (threadIdx.x == 0) shared.pieces.count = 0;
  PackedDigits<Rows> digits;
#pragma unroll
  for (int row = 0; row < Rows; row++) {
    const unsigned digit = unsigned(order.rank(keys[row]) >> pass.shift) & pass.mask;
    atomicAdd(&places[digit], 1);
    digits.set(row, digit);
  }
  __syncthreads();  // all warps' counts are final

  // 3. Thread d posts the tile's count of digit d early, for later tiles, and finds where each warp's keys start.
  const int ownDigit = threadIdx.x;
  const bool hasDigit = ownDigit < kDigits;
  const DigitChain<Count> chain(chainWords, blockIdx.x, ownDigit, pass.ordinal);
  const Count count = countOfOwnDigit<kWarps>(shared.places);
  Count outputStart = 0;
  if (hasDigit && blockIdx.x > 0) chain.postCount(count);
  if (blockIdx.x == 0) {
    outputStart = sumOfLowerDigits(hasDigit ? digitCounts[pass.row * kDigits + ownDigit] : 0, shared.warpTotals);
    if (hasDigit) chain.postEnd(outputStart + count);
    __syncthreads();  // warpTotals is about to be used again
  }
  const unsigned startInTile = unsigned(sumOfLowerDigits(count, shared.warpTotals));
  startPlaces<kWarps>(shared.places, startInTile);
  // Atomics hand out places faster than takePlace, in no set order, unless many lanes ask for the same digit.
  const bool inOrder = __syncthreads_or(orderMatters || count > kTile / 8);  // warps read the places next

  // 4. Sort the tile into shared memory.
  if (IsFloat || kHasValues<Value> || __any_sync(kAllLanes, inOrder)) {  // the vote tells ptxas that lanes agree
#pragma unroll
    for (int row = 0; row < Rows; row++) {
      loadValue(row + kRowsAhead);
      const unsigned place = takePlace(places, digits[row]);
      shared.keys[place] = keys[row];
      if constexpr (kHasValues<Value>) shared.values[place] = values[row];
    }
  } else {
    constexpr int kBatch = 8;  // atomics that are under way at once
#pragma unroll
    for (int batch = 0; batch < Rows; batch += kBatch) {
      unsigned taken[kBatch];
#pragma unroll
      for (int i = 0; i < kBatch && batch + i < Rows; i++) taken[i] = atomicAdd(&places[digits[batch + i]], 1);
#pragma unroll
      for (int i = 0; i < kBatch && batch + i < Rows; i++) shared.keys[taken[i]] = keys[batch + i];
    }
  }

  // 5. Learn from the earlier tiles where each digit's keys go. A short digit leaves some threads with none.
  if (hasDigit) {
    if (blockIdx.x > 0) {
      if (ownDigit <= pass.mask) outputStart = chain.lookBack();
      chain.postEnd(outputStart + count);
    }
    const int padding = ownDigit == pass.mask ? kTile - length : 0;
    shared.pieces.add(outputStart, startInTile, int(count) - padding);
  }
  __syncthreads();  // the sorted tile and its pieces are complete

  // 6. Store the tile.
  shared.pieces.template store<kWarps>(keysOut, shared.keys, valuesOut, shared.values);
}
