package host

import (
	"slices"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// A move pairs each element of a list with the one in a table that order names.
type move struct {
	table, list, order primitive.Array
	kind               moveKind
	// A scatterOwned writes only count elements of the table, from first on, and drops the rest.
	first, count uint64
	// Dropped elements are written here, which saves a branch. A local would not do: Go 1.26 removes every store
	// through a pointer that may point to a local that is never read.
	dropped [2]uint64
}

type moveKind int

const (
	gatherAll moveKind = iota // from the table to the list
	scatterAll
	scatterFar // as scatterAll, but the targets are fetched ahead
	scatterOwned
)

// Gather implements primitive.Set.
func (Primitives) Gather(_ *device.Call, job primitive.Gather) {
	m := move{table: job.In, list: job.Out, order: job.Order, kind: gatherAll}
	parallel.For(job.Order.Len(), grain, m.part)
}

// GatherChecking implements primitive.Set.
func (p Primitives) GatherChecking(c *device.Call, job primitive.Gather) int {
	bad := p.FirstOutside(c, primitive.IndexBounds(job.Order, job.In.Len()))
	if bad == primitive.AllInside {
		p.Gather(c, job)
	}
	return bad
}

// part moves elements lo to hi-1 of the list. It widens short indices a batch at a time.
func (m *move) part(lo, hi int) {
	switch m.order.Type.Size {
	case 8:
		moveBy(m, lo, elements[uint64](m.order)[lo:hi])
	case 4:
		moveBy(m, lo, elements[uint32](m.order)[lo:hi])
	default:
		var wide [1024]uint64
		widen := bySize(m.order.Type, cast[uint64, uint8], cast[uint64, uint16], nil, nil)
		for ; lo < hi; lo += len(wide) {
			n := min(len(wide), hi-lo)
			widen(unsafe.Pointer(&wide), unsafe.Pointer(&m.order.Host[lo*m.order.Type.Size]), n, false)
			moveBy(m, lo, wide[:n])
		}
	}
}

// moveBy moves the list's elements from start on, one for each index in order.
func moveBy[I uint32 | uint64](m *move, start int, order []I) {
	if m.kind != scatterFar {
		moveBatchBy(m, start, order)
		return
	}
	const batch = 32
	for ; len(order) >= 2*batch; start, order = start+batch, order[batch:] {
		prefetch(unsafe.Pointer(&m.table.Host[0]), m.table.Type.Size, unsafe.Pointer(&order[batch]), int(unsafe.Sizeof(order[0])), batch)
		moveBatchBy(m, start, order[:batch])
	}
	moveBatchBy(m, start, order)
}

// inRegisters reports whether moveWordsBy moves elements of that size. Only it can drop some.
func inRegisters(size int) bool { return slices.Contains([]int{1, 2, 4, 8, 12, 16}, size) }

func moveBatchBy[I uint32 | uint64](m *move, start int, order []I) {
	size := m.list.Type.Size
	table, list := unsafe.Pointer(&m.table.Host[0]), unsafe.Pointer(&m.list.Host[start*size])
	switch size {
	case 1:
		moveWordsBy[uint8](m, table, list, order)
	case 2:
		moveWordsBy[uint16](m, table, list, order)
	case 4:
		moveWordsBy[uint32](m, table, list, order)
	case 8:
		moveWordsBy[uint64](m, table, list, order)
	case 12:
		moveWordsBy[struct{ x, y, z uint32 }](m, table, list, order)
	case 16:
		moveWordsBy[struct{ x, y uint64 }](m, table, list, order)
	default:
		moveBytesBy(table, list, order, size, m.kind == gatherAll)
	}
}

// moveBytesBy moves elements of any size. Two fixed moves, which may overlap, are cheaper than a call of copy.
func moveBytesBy[I uint32 | uint64](table, list unsafe.Pointer, order []I, size int, toList bool) {
	places := func(i int, j I) (to, from unsafe.Pointer) {
		if toList {
			return unsafe.Add(list, i*size), unsafe.Add(table, int(j)*size)
		}
		return unsafe.Add(table, int(j)*size), unsafe.Add(list, i*size)
	}
	switch {
	case size > 8 && size < 16:
		for i, j := range order {
			to, from := places(i, j)
			*(*uint64)(to), *(*uint64)(unsafe.Add(to, size-8)) = *(*uint64)(from), *(*uint64)(unsafe.Add(from, size-8))
		}
	case size >= 16 && size <= 32:
		for i, j := range order {
			to, from := places(i, j)
			*(*[16]byte)(to) = *(*[16]byte)(from)
			*(*[16]byte)(unsafe.Add(to, size-16)) = *(*[16]byte)(unsafe.Add(from, size-16))
		}
	default:
		for i, j := range order {
			to, from := places(i, j)
			copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
		}
	}
}

func moveWordsBy[T any, I uint32 | uint64](m *move, table, list unsafe.Pointer, order []I) {
	at := func(j I) *T { return (*T)(nth[T](table, int(j))) }
	i := 0
	switch indices := unsafe.Pointer(&order[0]); m.kind {
	case gatherAll:
		for ; i+4 <= len(order); i += 4 {
			x, j := (*[4]T)(nth[T](list, i)), (*[4]I)(nth[I](indices, i))
			x[0], x[1], x[2], x[3] = *at(j[0]), *at(j[1]), *at(j[2]), *at(j[3])
		}
		for ; i < len(order); i++ {
			*(*T)(nth[T](list, i)) = *at(order[i])
		}
	case scatterAll, scatterFar:
		for ; i+4 <= len(order); i += 4 {
			x, j := (*[4]T)(nth[T](list, i)), (*[4]I)(nth[I](indices, i))
			*at(j[0]), *at(j[1]), *at(j[2]), *at(j[3]) = x[0], x[1], x[2], x[3]
		}
		for ; i < len(order); i++ {
			*at(order[i]) = *(*T)(nth[T](list, i))
		}
	case scatterOwned:
		first, count, dropped := m.first, m.count, (*T)(unsafe.Pointer(&m.dropped))
		for i, j := range order {
			to := at(j)
			if uint64(j)-first >= count {
				to = dropped
			}
			*to = *(*T)(nth[T](list, i))
		}
	}
}
