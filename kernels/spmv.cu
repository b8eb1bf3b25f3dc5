// Multiplies a sparse matrix by a vector, as a segmented sum of its entries' products.
//
// The entries of all rows form one sequence, in which a bit of the column marks the last entry of each row. An empty
// row has one entry, with no column, so counting the marks gives the row. A block takes a tile of that sequence and a
// thread takes Items consecutive entries: all have the same work, however long the rows are.
//
// A row that goes on in the next tile leaves its sum so far in `carries`, for spmv_carries.cu.
#include "operators.cuh"
#include "pack.cuh"
#include "run.cuh"

constexpr unsigned kRowEnd = 1u << 31, kNoColumn = kRowEnd - 1;

// What some consecutive entries come to.
template <class T>
struct alignas(2 * sizeof(+T())) Stretch {
  int rows;  // how many rows end in them
  T sum;     // the sum of the products after the last of those

  __device__ Stretch then(Stretch next) const { return {rows + next.rows, next.rows ? next.sum : T(sum + next.sum)}; }
};

// A tile is stored with the threads' packs interleaved, so a warp reads consecutive bytes. The matrix is read once,
// and __ldcs has the caches drop it before they drop x.
template <int Threads, class T, int Items>
__device__ void loadEntries(T (&items)[Items], const T* all) {
  constexpr int kPacks = Items / Pack<T>::kItems;
  const uint4* first = reinterpret_cast<const uint4*>(all) + Index(blockIdx.x) * (Threads * kPacks) + threadIdx.x;
  uint4 packs[kPacks];
#pragma unroll
  for (int i = 0; i < kPacks; i++) packs[i] = __ldcs(first + i * Threads);
  memcpy(items, packs, sizeof items);
}

// The bounds leave the compiler registers enough to keep all of a thread's loads in flight.
template <class T, int Threads, int Items>
__global__ __launch_bounds__(Threads, 1024 / Threads) void spmv(T* y, T* carries, const T* x,
                                                                const unsigned* allColumns, const T* allValues,
                                                                const Index* firstRows) {
  constexpr int kWarps = Threads / kLanes;
  __shared__ Stretch<T> perWarp[kWarps];
  __shared__ Index firstRow;  // shared, or the compiler would put its load off until step 4

  // 1. Load the entries, and then what they need of x.
  unsigned columns[Items];
  T values[Items], factors[Items];
  loadEntries<Threads>(columns, allColumns);
  loadEntries<Threads>(values, allValues);
  if (threadIdx.x == 0) firstRow = firstRows[blockIdx.x];
  __syncwarp();  // without it, or with a __restrict__ x, the values are not asked for until the columns have come
#pragma unroll
  for (int i = 0; i < Items; i++) {
    const unsigned column = columns[i] & ~kRowEnd;
    factors[i] = column == kNoColumn ? T(0) : x[column];
  }

  // 2. Sum the thread's products, starting again after the end of each row.
  T sums[Items];
  Stretch<T> own = {};
#pragma unroll
  for (int i = 0; i < Items; i++) {
    sums[i] = own.sum + Mul<T>::apply(values[i], factors[i]);
    own = {own.rows + int(columns[i] / kRowEnd), columns[i] & kRowEnd ? T(0) : sums[i]};
  }

  // 3. Find what the entries before the thread's come to: in its warp, and then in the tile.
  const Scanned<int> rows = warpScan<Add<int>>(own.rows);
  const Scanned<Run<T>> runs = warpScanRuns<Add<T>, true>(Run<T>{own.sum, own.rows > 0});
  if (laneIndex() == 0) perWarp[warpIndex()] = {rows.total, runs.total.value};
  __syncthreads();  // each warp reads what the others wrote
  Stretch<T> before = {}, tile = {};
#pragma unroll
  for (int warp = 0; warp < kWarps; warp++) {
    if (warp == warpIndex()) before = tile;
    tile = tile.then(perWarp[warp]);
  }
  before = before.then({rows.before, runs.before.value});

  // 4. Write the rows that end in the thread's entries. Only the first can have begun before them.
  T* row = y + firstRow + before.rows;
#pragma unroll
  for (int i = 0; i < Items; i++) {
    if (columns[i] & kRowEnd) {
      *row = before.sum + sums[i];
      before.sum = 0;
    }
    row += columns[i] / kRowEnd;
  }
  if (threadIdx.x == 0) carries[blockIdx.x] = tile.sum;
}
