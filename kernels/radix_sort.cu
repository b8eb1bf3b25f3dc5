// One pass of a stable radix sort: it orders keys by one 8-bit digit, reading and writing each once.
// Passes run from the lowest digit up, after countDigits has counted for all of them (Adinets and Merrill's Onesweep).
//
// A block takes a tile, a warp takes Rows consecutive rows of it, and a row is one key for each lane. Keys with
// equal digits keep the order of tile, warp, row and lane, which is their order in the input.
// A tile writes one run of keys for each digit, and short runs waste the cache's bandwidth, so tiles are large.
#include "digit_chain.cuh"
#include "operators.cuh"
#include "pack.cuh"
#include "prefetch.cuh"
#include "warp.cuh"

struct NoValue {};

template <class Value>
constexpr bool kHasValues = true;
template <>
constexpr bool kHasValues<NoValue> = false;

template <class Key, class Value, class Count, int Threads, int Rows>
struct SortStorage {
  Key keys[Threads * Rows];
  Value values[kHasValues<Value> ? Threads * Rows : 8];  // without values, just enough to keep the rest aligned
  unsigned places[Threads / kLanes][kDigits];  // a warp's count of each digit, then its next place in the tile
  Count shifts[kDigits];                       // from a key's place in the sorted tile to its place in the output
  Count warpTotals[kDigits / kLanes];
};

// Thread d < kDigits passes a count and gets the sum of the counts of lower digits. The whole block must call it.
template <class Count>
__device__ Count sumOfLowerDigits(Count count, Count* warpTotals) {
  const Scanned<Count> lanes = warpScan<Add<Count>>(count);
  if (threadIdx.x < kDigits && laneIndex() == 0) warpTotals[warpIndex()] = lanes.total;
  __syncthreads();  // each warp reads the totals of the warps below it
  Count sum = lanes.before;
#pragma unroll
  for (int warp = 0; warp < kDigits / kLanes - 1; warp++) sum += warp < warpIndex() ? warpTotals[warp] : 0;
  return sum;
}

// With no valuesIn, the values are the keys' positions. Count must hold 4 times the length, rounded up to whole tiles.
template <class Key, bool IsFloat, class Value, class Count, int Threads, int Rows, int BlocksPerProcessor,
          int SharedBytes>
__global__ __launch_bounds__(Threads, BlocksPerProcessor) void sortPass(Key* keysOut, const Key* keysIn,
                                                                        Value* valuesOut, const Value* valuesIn,
                                                                        Index n, KeyOrder<Key, IsFloat> order,
                                                                        int shift, int endBit, unsigned pass,
                                                                        const Count* digitCounts, Count* chainWords) {
  static_assert(Threads >= kDigits, "each digit needs a thread");
  constexpr int kTile = Threads * Rows, kWarps = Threads / kLanes;
  extern __shared__ __align__(16) unsigned char sharedBytes[];
  auto& shared = *reinterpret_cast<SortStorage<Key, Value, Count, Threads, Rows>*>(sharedBytes);
  static_assert(sizeof shared == SharedBytes, "the launch must ask for this much");
  const unsigned mask = digitMask(shift, endBit);
  const auto digitOf = [&](Key key) { return unsigned(order.rank(key) >> shift) & mask; };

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

  // 2. Each warp counts its digits.
  unsigned* const places = shared.places[warpIndex()];
#pragma unroll
  for (int i = 0; i < kDigits; i += kLanes) places[i + laneIndex()] = 0;
  __syncwarp();  // lanes add to counters that other lanes cleared
#pragma unroll
  for (int row = 0; row < Rows; row++) atomicAdd(&places[digitOf(keys[row])], 1);
  __syncthreads();  // all warps' counts are final

  // 3. Thread d posts the tile's count of digit d early, for later tiles, and finds where each warp's keys start.
  const int ownDigit = threadIdx.x;
  const bool hasDigit = ownDigit < kDigits;
  const DigitChain<Count> chain(chainWords, blockIdx.x, ownDigit, pass);
  Count count = 0, outputStart = 0;
  if (hasDigit) {
#pragma unroll
    for (int warp = 0; warp < kWarps; warp++) count += shared.places[warp][ownDigit];
    if (blockIdx.x > 0) chain.postCount(count);
  }
  if (blockIdx.x == 0) {
    outputStart = sumOfLowerDigits(hasDigit ? digitCounts[ownDigit] : 0, shared.warpTotals);
    if (hasDigit) chain.postEnd(outputStart + count);
    __syncthreads();  // warpTotals is about to be used again
  }
  const unsigned startInTile = unsigned(sumOfLowerDigits(count, shared.warpTotals));
  if (hasDigit) {
    unsigned place = startInTile;
#pragma unroll
    for (int warp = 0; warp < kWarps; warp++) {
      const unsigned warpCount = shared.places[warp][ownDigit];
      shared.places[warp][ownDigit] = place;
      place += warpCount;
    }
  }
  __syncthreads();  // warps read the places that the digits' threads wrote

  // 4. Sort the tile into shared memory. In each row, the lanes that share a digit take consecutive places.
  shift = fromLane(shift, 0);  // changes nothing, but stops the compiler from keeping step 2's digits in registers
#pragma unroll
  for (int row = 0; row < Rows; row++) {
    loadValue(row + kRowsAhead);
    const unsigned digit = digitOf(keys[row]), peers = warpMatch<kDigitBits>(digit);
    const unsigned place = places[digit] + __popc(peers & lanesBelow());
    __syncwarp();  // all peers have read the place before the highest of them moves it on
    if (peers >> laneIndex() == 1) places[digit] = place + 1;
    __syncwarp();  // the next row reads it
    shared.keys[place] = keys[row];
    if constexpr (kHasValues<Value>) shared.values[place] = values[row];
  }

  // 5. Learn from the earlier tiles where each digit's keys go.
  if (hasDigit) {
    if (blockIdx.x > 0) {
      outputStart = chain.lookBack();
      chain.postEnd(outputStart + count);
    }
    shared.shifts[ownDigit] = outputStart - startInTile;
  }
  __syncthreads();  // the sorted tile and the shifts are complete

  // 6. Store the tile. Neighbouring threads mostly hold the same digit, so their stores are contiguous.
  const auto store = [&](int place) {
    const Key key = shared.keys[place];
    const Count at = shared.shifts[digitOf(key)] + place;
    keysOut[at] = key;
    if constexpr (kHasValues<Value>) valuesOut[at] = shared.values[place];
  };
  if (length == kTile) {
#pragma unroll
    for (int row = 0; row < Rows; row++) store(row * Threads + threadIdx.x);
  } else {
    for (int place = threadIdx.x; place < length; place += Threads) store(place);
  }
}
