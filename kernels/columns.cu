// Converts between an array of structs and a struct of arrays, for a layout that is known at compile time.
//
// Each thread holds a row in registers: a few neighbouring structs, so that its share of a column is one wide access.
// A block's rows make a tile, which passes through shared memory so that the structs too move in whole cache lines.
#include "pack.cuh"

constexpr int kTileRows = 256;
constexpr int kBankBytes = 128;  // of all banks together; no row is longer

__device__ constexpr int lowestBit(int x) { return x & -x; }

// The type that moves 1, 2, 4, 8 or 16 bytes in one access.
template <int Bytes>
struct WordOf;
template <>
struct WordOf<1> {
  using Type = unsigned char;
};
template <>
struct WordOf<2> {
  using Type = unsigned short;
};
template <>
struct WordOf<4> {
  using Type = unsigned;
};
template <>
struct WordOf<8> {
  using Type = uint2;
};
template <>
struct WordOf<16> {
  using Type = uint4;
};

// Run structs of StructBytes each, which move in words of WordBytes. A struct that is too large for a row takes
// several launches, each for a band of BandBytes and with a Run of 1. Otherwise the band is the whole struct.
template <int StructBytes, int BandBytes, int Run, int WordBytes>
struct Row {
  using Word = typename WordOf<WordBytes>::Type;
  static constexpr int kBandBytes = BandBytes, kRun = Run;
  static constexpr int kWords = Run * BandBytes / WordBytes;
  static constexpr int kStride = Run * StructBytes / WordBytes;  // words from row to row among the structs

  // Rows of an even number of words would meet in the same banks. So shared memory skips a word wherever a row ends
  // together with a pass over all banks, which leaves no conflict either along the tile or from row to row.
  static constexpr int kSkipEvery = kWords / lowestBit(kWords) * (kBankBytes / WordBytes);
  static constexpr int kSharedWords = kTileRows * kWords + kTileRows * kWords / kSkipEvery;

  // A row of one struct, for those that are left over after the last whole row.
  using Single = Row<StructBytes, BandBytes, 1, lowestBit(StructBytes | WordBytes)>;

  // Where word i of a tile lies among the structs, and in shared memory.
  __device__ static Index inStructs(unsigned i) {
    return kStride == kWords ? i : Index(i / kWords) * kStride + i % kWords;
  }
  __device__ static unsigned inShared(unsigned i) { return kWords % 2 == 1 ? i : i + i / kSkipEvery; }

  Word words[kWords];

  __device__ char* byte(int structInRow, int offset) {
    return reinterpret_cast<char*>(words) + structInRow * BandBytes + offset;
  }

  __device__ void load(const Word* from) {
#pragma unroll
    for (int i = 0; i < kWords; i++) words[i] = from[i];
  }

  __device__ void store(Word* to) const {
#pragma unroll
    for (int i = 0; i < kWords; i++) to[i] = words[i];
  }
};

// One element of all columns, each of which has room for `pitch` elements.
struct Place {
  char* columns;
  Index pitch, element;
};

// Size bytes at Offset in the band. The fields before it have Before bytes together.
template <int Offset, int Size, int Before>
struct Field {
  template <class R>
  using Share = typename WordOf<R::kRun * Size>::Type;

  template <class R>
  __device__ static Share<R>* share(Place at) {
    return reinterpret_cast<Share<R>*>(at.columns + at.pitch * Before + at.element * Size);
  }

  template <class R>
  __device__ static void toColumn(R& row, Place at) {
    Share<R> values;
#pragma unroll
    for (int i = 0; i < R::kRun; i++) memcpy(reinterpret_cast<char*>(&values) + i * Size, row.byte(i, Offset), Size);
    *share<R>(at) = values;
  }

  template <class R>
  __device__ static void fromColumn(R& row, Place at) {
    const Share<R> values = __ldg(share<R>(at));  // the compiler would cut a plain load into narrow ones
#pragma unroll
    for (int i = 0; i < R::kRun; i++)
      memcpy(row.byte(i, Offset), reinterpret_cast<const char*>(&values) + i * Size, Size);
  }
};

// The block's part of n structs.
template <class R>
struct Tile {
  Index firstRow;
  unsigned rows;

  __device__ explicit Tile(Index n)
      : firstRow(Index(blockIdx.x) * kTileRows), rows(min(n / R::kRun - firstRow, Index(kTileRows))) {}

  // Calls visit(i, word) for each word of the tile that this thread moves. Neighbouring threads get neighbouring words.
  template <class Visit>
  __device__ void eachWord(Visit visit) const {
#pragma unroll
    for (int i = 0; i < R::kWords; i++) {
      const unsigned word = i * kTileRows + threadIdx.x;
      if (word < rows * R::kWords) visit(i, word);
    }
  }
};

// Writes n structs to the columns, from element `first` on.
template <class R, class... Fields>
__global__ void __launch_bounds__(kTileRows)
    toColumns(const typename R::Word* structs, char* columns, Index pitch, Index first, Index n) {
  __shared__ typename R::Word shared[R::kSharedWords];
  const Tile<R> tile(n);

  // Fetch the tile. All of a thread's loads start before it waits for one.
  R row = {};
  tile.eachWord([&](int i, unsigned word) { row.words[i] = structs[tile.firstRow * R::kStride + R::inStructs(word)]; });
  tile.eachWord([&](int i, unsigned word) { shared[R::inShared(word)] = row.words[i]; });
  __syncthreads();  // other threads fetched this one's row

  if (threadIdx.x < tile.rows) {
    row.load(shared + R::inShared(threadIdx.x * R::kWords));
    (Fields::toColumn(row, {columns, pitch, first + (tile.firstRow + threadIdx.x) * R::kRun}), ...);
  }

  if (R::kRun > 1 && blockIdx.x == 0 && threadIdx.x < n % R::kRun) {
    using Single = typename R::Single;
    const Index leftOver = n - 1 - threadIdx.x;
    Single one;
    one.load(reinterpret_cast<const typename Single::Word*>(structs) + leftOver * Single::kStride);
    (Fields::toColumn(one, {columns, pitch, first + leftOver}), ...);
  }
}

// Writes n structs from the columns, from element `first` on. Padding becomes zero.
template <class R, class... Fields>
__global__ void __launch_bounds__(kTileRows)
    toStructs(typename R::Word* structs, char* columns, Index pitch, Index first, Index n) {
  __shared__ typename R::Word shared[R::kSharedWords];
  const Tile<R> tile(n);

  if (threadIdx.x < tile.rows) {
    R row = {};
    (Fields::fromColumn(row, {columns, pitch, first + (tile.firstRow + threadIdx.x) * R::kRun}), ...);
    row.store(shared + R::inShared(threadIdx.x * R::kWords));
  }
  __syncthreads();  // other threads write out this one's row
  tile.eachWord([&](int, unsigned word) {
    structs[tile.firstRow * R::kStride + R::inStructs(word)] = shared[R::inShared(word)];
  });

  if (R::kRun > 1 && blockIdx.x == 0 && threadIdx.x < n % R::kRun) {
    using Single = typename R::Single;
    const Index leftOver = n - 1 - threadIdx.x;
    Single one = {};
    (Fields::fromColumn(one, {columns, pitch, first + leftOver}), ...);
    one.store(reinterpret_cast<typename Single::Word*>(structs) + leftOver * Single::kStride);
  }
}
