// A layout tells the scan where its elements lie and where its segments start. These are the four kinds of scan.
#pragma once

#include "scan_tile.cuh"

// Each has a bit for each of a thread's items, row after row, in the order of memory.
struct Marks {
  unsigned heads;  // the leftmost elements of segments
  unsigned gaps;   // elements to copy unchanged, which are heads too
};

// The whole array is one segment. The other layouts replace what they need of this one.
struct OneSegment {
  static constexpr bool kSegmented = false;

  template <class Tile>
  __device__ Marks marks(const Tile&) const {
    return {0, 0};
  }

  // All loads are issued before the first is needed.
  template <class Tile, class T>
  __device__ void load(const Tile& tile, Pack<T>* rows, const T* in, T padding) const {
    if (tile.isWhole(in)) {
#pragma unroll
      for (int row = 0; row < Tile::kRows; row++) rows[row] = loadPack(in, tile.packOf(row));
    } else {
#pragma unroll
      for (int row = 0; row < Tile::kRows; row++) rows[row] = loadGuarded(in, tile.packOf(row), tile.n, padding);
    }
  }

  template <class Tile, class T>
  __device__ void prefetch(const Tile& tile, const T* in, int tilesAhead) const {
    tile.prefetch(in, tilesAhead);
  }

  template <class Tile, class T>
  __device__ void store(const Tile& tile, T* out, const Pack<T>* rows) const {
    if (tile.isWhole(out)) {
#pragma unroll
      for (int row = 0; row < Tile::kRows; row++) storePack(out, tile.packOf(row), rows[row]);
    } else {
#pragma unroll
      for (int row = 0; row < Tile::kRows; row++) storeGuarded(out, tile.packOf(row), tile.n, rows[row]);
    }
  }
};

// A segment starts at each flag that is not 0.
template <class Flag>
struct Flagged : OneSegment {
  static constexpr bool kSegmented = true;
  const Flag* flags;

  // The flags for one pack of elements.
  template <int Items>
  struct alignas(Items * sizeof(Flag) < 16 ? Items * sizeof(Flag) : 16) Group {
    Flag flags[Items];
  };

  template <class Tile>
  __device__ Marks marks(const Tile& tile) const {
    constexpr int kItems = Tile::kItems;
    unsigned heads = 0;
    if (tile.isWhole(flags)) {
#pragma unroll
      for (int row = 0; row < Tile::kRows; row++) {
        const Group<kItems> group = reinterpret_cast<const Group<kItems>*>(flags)[tile.packOf(row)];
#pragma unroll
        for (int i = 0; i < kItems; i++) heads |= unsigned(group.flags[i] != 0) << (row * kItems + i);
      }
    } else {
#pragma unroll
      for (int bit = 0; bit < Tile::kRows * kItems; bit++) {
        const Index at = tile.packOf(bit / kItems) * kItems + bit % kItems;
        heads |= unsigned(0 <= at && at < tile.n && flags[at] != 0) << bit;
      }
    }
    return {heads, 0};
  }

  template <class Tile, class T>
  __device__ void prefetch(const Tile& tile, const T* in, int tilesAhead) const {
    tile.prefetch(in, tilesAhead);
    tile.prefetch(flags, tilesAhead);
  }
};

// Rows of `length` elements start `pitch` apart, and the scan passes over the gaps between them too.
struct PitchedRows : OneSegment {
  static constexpr bool kSegmented = true;
  Index length, pitch;
  unsigned long long reciprocal;  // (2^64 - 1) / pitch
  Marks fromRowStart;             // for the first 32 elements of the array

  struct Place {
    Index row, column;
  };

  // The quotient by the reciprocal is right or 1 short. A true 64-bit division would cost more than the scan.
  __device__ Place placeOf(Index at) const {
    const Index row = __umul64hi(at, reciprocal), column = at - row * pitch;
    return column < pitch ? Place{row, column} : Place{row + 1, column - pitch};
  }

  template <class Tile>
  __device__ Marks marks(const Tile& tile) const {
    constexpr int kItems = Tile::kItems;
    const auto clamp = [](Index items) { return int(max(Index(0), min(items, Index(kItems)))); };
    const auto below = [](int item) { return (1u << item) - 1; };
    const Index step = placeOf(kLanes * kItems).column;
    Index column = placeOf(max(tile.packOf(0), Index(0)) * kItems).column;
    Marks all = {0, 0};
#pragma unroll
    for (int row = 0; row < Tile::kRows; row++) {
      // A pack has the rest of a row, the rest of a gap, and then what the array starts with. Any may be empty.
      const int gap = clamp(length - column), nextRow = column == 0 ? 0 : clamp(pitch - column);
      const unsigned gaps = (below(nextRow) & ~below(gap)) | fromRowStart.gaps << nextRow;
      all.gaps |= (gaps & below(kItems)) << row * kItems;
      all.heads |= ((gaps | fromRowStart.heads << nextRow) & below(kItems)) << row * kItems;
      column += Tile::kBackward ? pitch - step : step;
      if (column >= pitch) column -= pitch;
    }
    return all;
  }
};

// Rows with wide gaps, which the scan leaves alone. It sees the rows as if they touched, so `pitch` equals `length`.
struct SpreadRows : PitchedRows {
  Index gap;

  // Calls whole(at) if the pack is aligned and in one row, or else single(i, at) for each of its items in the array.
  template <int Items, class T, class Whole, class Single>
  __device__ void visit(const T* data, Index pack, Index n, Whole whole, Single single) const {
    const Index first = pack * Items;
    if (first < 0 || first >= n) return;
    const Place place = placeOf(first);
    Index at = first + place.row * gap;
    int leftInRow = int(min(length - place.column, Index(Items)));
    if (leftInRow == Items && isAligned(data + at)) return whole(at);
    const int count = int(min(n - first, Index(Items))), inRow = int(min(length, Index(Items)));
#pragma unroll
    for (int i = 0; i < Items; i++) {
      if (i < count) single(i, at + i);
      if (--leftInRow == 0) at += gap, leftInRow = inRow;
    }
  }

  template <class Tile, class T>
  __device__ void load(const Tile& tile, Pack<T>* rows, const T* in, T padding) const {
#pragma unroll
    for (int row = 0; row < Tile::kRows; row++) {
      Pack<T>& pack = rows[row];
#pragma unroll
      for (T& item : pack.items) item = padding;
      visit<Tile::kItems>(
          in, tile.packOf(row), tile.n, [&](Index at) { pack = loadPack(in + at, 0); },
          [&](int i, Index at) { pack.items[i] = in[at]; });
    }
  }

  template <class Tile, class T>
  __device__ void prefetch(const Tile&, const T*, int) const {}

  template <class Tile, class T>
  __device__ void store(const Tile& tile, T* out, const Pack<T>* rows) const {
#pragma unroll
    for (int row = 0; row < Tile::kRows; row++) {
      visit<Tile::kItems>(
          out, tile.packOf(row), tile.n, [&](Index at) { storePack(out + at, 0, rows[row]); },
          [&](int i, Index at) { out[at] = rows[row].items[i]; });
    }
  }
};
