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

  // All loads are issued before the first is needed.
  template <class Tile, class T>
  __device__ Marks load(const Tile& tile, Pack<T>* rows, const T* in, T padding) const {
    if (tile.isWhole(in)) {
#pragma unroll
      for (int row = 0; row < Tile::kRows; row++) rows[row] = loadPack(in, tile.packOf(row));
    } else {
#pragma unroll
      for (int row = 0; row < Tile::kRows; row++) rows[row] = loadGuarded(in, tile.packOf(row), tile.n, padding);
    }
    tile.prefetchAhead(in);
    return {0, 0};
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

template <int Bytes>
struct WordFor {
  using Type = unsigned;
};
template <>
struct WordFor<2> {
  using Type = unsigned short;
};
template <>
struct WordFor<8> {
  using Type = unsigned long long;
};

// The flags for one pack of elements. They stay in words, since unpacking them would wait for their load.
template <class Flag, int Items, int Bytes = Items * sizeof(Flag)>
struct alignas(Bytes < 16 ? Bytes : 16) FlagGroup {
  using Word = typename WordFor<(Bytes < 4 ? Bytes : sizeof(Flag) < 4 ? 4 : sizeof(Flag))>::Type;
  static constexpr int kPerWord = sizeof(Word) / sizeof(Flag);
  Word words[Items / kPerWord];

  __device__ bool isSet(int i) const {
    return words[i / kPerWord] & Word(Flag(~0ull)) << i % kPerWord * 8 * sizeof(Flag);
  }
};

// A segment starts at each flag that is not 0.
template <class Flag>
struct Flagged : OneSegment {
  static constexpr bool kSegmented = true;
  const Flag* flags;

  template <class Tile, class T>
  __device__ Marks load(const Tile& tile, Pack<T>* rows, const T* in, T padding) const {
    constexpr int kItems = Tile::kItems;
    const bool whole = tile.isWhole(flags);
    FlagGroup<Flag, kItems> groups[Tile::kRows];
    if (whole) {
#pragma unroll
      for (int row = 0; row < Tile::kRows; row++) {
        groups[row] = reinterpret_cast<const FlagGroup<Flag, kItems>*>(flags)[tile.packOf(row)];
      }
    }
    OneSegment::load(tile, rows, in, padding);
    tile.prefetchAhead(flags);

    unsigned heads = 0;
    if (whole) {
#pragma unroll
      for (int bit = 0; bit < Tile::kRows * kItems; bit++) {
        if (groups[bit / kItems].isSet(bit % kItems)) heads |= 1u << bit;
      }
    } else {
#pragma unroll
      for (int bit = 0; bit < Tile::kRows * kItems; bit++) {
        const Index at = tile.packOf(bit / kItems) * kItems + bit % kItems;
        if (0 <= at && at < tile.n && flags[at] != 0) heads |= 1u << bit;
      }
    }
    return {heads, 0};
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

  template <class Tile, class T>
  __device__ Marks load(const Tile& tile, Pack<T>* rows, const T* in, T padding) const {
    OneSegment::load(tile, rows, in, padding);
    return marks(tile);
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
  __device__ Marks load(const Tile& tile, Pack<T>* rows, const T* in, T padding) const {
#pragma unroll
    for (int row = 0; row < Tile::kRows; row++) {
      Pack<T>& pack = rows[row];
#pragma unroll
      for (T& item : pack.items) item = padding;
      visit<Tile::kItems>(
          in, tile.packOf(row), tile.n, [&](Index at) { pack = loadPack(in + at, 0); },
          [&](int i, Index at) { pack.items[i] = in[at]; });
    }
    return marks(tile);
  }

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
