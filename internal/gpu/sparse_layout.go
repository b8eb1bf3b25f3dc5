package gpu

import (
	"encoding/binary"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// The parts of a primitive.Matrix. spmv.cu and spmv_carries.cu describe them.
const (
	sparseColumns = iota
	sparseValues
	sparseFirstRows
	sparseShortSplits
	sparseLongSplits
)

const (
	noColumn = primitive.MaxColumns
	rowEnd   = 1 << 31
	// mostShortCarries is how many carries of a row one thread adds up. A row with more gets a block.
	mostShortCarries = 32
)

// splitRow is SplitRow in spmv_carries.cu.
type splitRow struct {
	row                int64
	firstTile, carries uint32
}

// tiling is how a matrix's entries fall into tiles. An empty row has one entry.
type tiling struct {
	primitive.CSR
	items                    int // of each thread
	firstRows, firstNonzeros []int
	shortSplits, longSplits  []splitRow
}

func newTiling(csr primitive.CSR) *tiling {
	t := &tiling{CSR: csr, items: spmvItems(csr.Type)}
	room := 0 // in the latest tile
	for row := range csr.Rows() {
		start := csr.RowStarts[row]
		entries, carries := max(csr.RowStarts[row+1]-start, 1), 0
		for entries > room {
			if room > 0 {
				carries++
			}
			start, entries, room = start+room, entries-room, spmvThreads*t.items
			t.firstRows, t.firstNonzeros = append(t.firstRows, row), append(t.firstNonzeros, start)
		}
		room -= entries
		if carries == 0 {
			continue
		}
		split := splitRow{int64(row), uint32(len(t.firstRows) - 1 - carries), uint32(carries)}
		if carries <= mostShortCarries {
			t.shortSplits = append(t.shortSplits, split)
		} else {
			t.longSplits = append(t.longSplits, split)
		}
	}
	return t
}

// list writes a tile's entries in their order. The last tile is filled up with entries that end no row.
func (t *tiling) list(tile int, columns, values []byte) {
	size, entries := t.Type.Size, len(columns)/4
	done, next := 0, t.firstNonzeros[tile]
	for row := t.firstRows[tile]; row < t.Rows() && done < entries; row++ {
		count := min(t.RowStarts[row+1]-next, entries-done)
		copy(values[done*size:], t.Values[next*size:(next+count)*size])
		last := noColumn
		for _, last = range t.Columns[next : next+count] {
			binary.LittleEndian.PutUint32(columns[4*done:], uint32(last))
			done++
		}
		if count == 0 {
			clear(values[done*size:][:size])
			done++
		}
		if next += count; next == t.RowStarts[row+1] {
			binary.LittleEndian.PutUint32(columns[4*(done-1):], uint32(last)|rowEnd)
		}
	}
	clear(values[done*size:])
	for ; done < entries; done++ {
		binary.LittleEndian.PutUint32(columns[4*done:], noColumn)
	}
}

// interleave copies a tile so that the threads' first packs come first, then their second packs, and so on.
func interleave(dst, src []byte) {
	packs := len(src) / packBytes / spmvThreads
	for thread := range spmvThreads {
		for pack := range packs {
			*(*[packBytes]byte)(dst[(pack*spmvThreads+thread)*packBytes:]) = [packBytes]byte(src[(thread*packs+pack)*packBytes:])
		}
	}
}

func tableBytes[T int | splitRow](xs []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(xs))), len(xs)*int(unsafe.Sizeof(xs[0])))
}

// LayOut implements primitive.Set.
func (Primitives) LayOut(c *device.Call, csr primitive.CSR) *primitive.Matrix {
	t := newTiling(csr)
	tiles, columnBytes, valueBytes := len(t.firstRows), spmvThreads*t.items*4, spmvThreads*t.items*csr.Type.Size
	firstRows, short, long := tableBytes(t.firstRows), tableBytes(t.shortSplits), tableBytes(t.longSplits)
	m := primitive.NewMatrix(c, tiles*columnBytes, tiles*valueBytes, len(firstRows), len(short), len(long))
	c.Upload(m.Parts[sparseFirstRows], firstRows)
	c.Upload(m.Parts[sparseShortSplits], short)
	c.Upload(m.Parts[sparseLongSplits], long)

	// The tiles go in batches, so that the host needs no second copy of a large matrix.
	const batch, tilesWorthACore = 1024, 16
	columns, values := make([]byte, min(tiles, batch)*columnBytes), make([]byte, min(tiles, batch)*valueBytes)
	for first := 0; first < tiles; first += batch {
		count := min(tiles-first, batch)
		parallel.For(count, tilesWorthACore, func(lo, hi int) {
			listedColumns, listedValues := make([]byte, columnBytes), make([]byte, valueBytes)
			for i := lo; i < hi; i++ {
				t.list(first+i, listedColumns, listedValues)
				interleave(columns[i*columnBytes:], listedColumns)
				interleave(values[i*valueBytes:], listedValues)
			}
		})
		c.Upload(m.Parts[sparseColumns].Slice(first*columnBytes, count*columnBytes), columns[:count*columnBytes])
		c.Upload(m.Parts[sparseValues].Slice(first*valueBytes, count*valueBytes), values[:count*valueBytes])
	}
	return m
}
