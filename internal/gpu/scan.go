package gpu

import (
	"math"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const scanThreads = 256

// typeAndOperator returns the C++ names of a type and of an operator's template, such as "float" and "Add".
func typeAndOperator(t *element.Type, op primitive.Operator) (cType, operator string) {
	cType = t.CName()
	if op == primitive.Sum || op == primitive.Product {
		cType = wrapping(t)
	}
	return cType, [...]string{primitive.Sum: "Add", primitive.Product: "Mul", primitive.Minimum: "Min", primitive.Maximum: "Max"}[op]
}

// scanLayout is one of the layouts in scan_layouts.cuh, with the shape of the kernel that suits it.
type scanLayout struct {
	name                     string
	fields                   []byte // nil if its one field is the pointer to the heads
	n                        int    // the elements that the kernel sees
	flagSize                 int
	skipsGaps                bool
	rows, blocksPerProcessor int
}

// noFields is an empty struct, which takes a byte in C++.
var noFields = []byte{0}

// rowFields are the fields of SpreadRows. PitchedRows has all but the last.
type rowFields struct {
	length, pitch int
	reciprocal    uint64
	heads, gaps   uint32
	gap           int
}

func newRowFields(length, pitch, gap int) []byte {
	f := rowFields{length: length, pitch: pitch, reciprocal: math.MaxUint64 / uint64(pitch), gap: gap}
	for i := range 32 {
		if i%pitch == 0 {
			f.heads |= 1 << i
		} else if i%pitch >= length {
			f.gaps |= 1 << i
		}
	}
	size := unsafe.Sizeof(f)
	if gap == 0 {
		size = unsafe.Offsetof(f.gap)
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(&f)), size)
}

// layoutOf does not ask whether the scan is in place, since the layout decides the order in which floats combine.
func layoutOf(job *primitive.Scan) scanLayout {
	size, rows := job.In.Type.Size, job.Rows
	// Bytes and shorts take a register each, so a thread holds fewer packs of them.
	// With three blocks on a processor, a thread has registers for its marks too.
	l := scanLayout{n: job.In.Len(), rows: 2 * min(size, 4), blocksPerProcessor: 3}
	switch gap := rows.Pitch - rows.Len; {
	case job.Heads.Exists():
		l.flagSize = job.Heads.Type.Size
		l.name = "Flagged<" + element.Word(l.flagSize) + ">"
		if l.flagSize == 8 && size < 8 { // these take two registers each
			l.rows /= 2
		}
	case rows.Count == 0:
		l.name, l.fields, l.blocksPerProcessor = "OneSegment", noFields, 4
	case gap < 2*rows.Len || gap*size < 64: // memory moves 64 bytes at a time, so there is little to skip
		l.name, l.fields = "PitchedRows", newRowFields(rows.Len, rows.Pitch, 0)
	default:
		l.name, l.fields = "SpreadRows", newRowFields(rows.Len, rows.Len, gap)
		l.n, l.skipsGaps, l.rows = rows.Count*rows.Len, true, l.rows/2
	}
	return l
}

// Scan implements primitive.Set.
func (Primitives) Scan(c *device.Call, job primitive.Scan) {
	t, layout := job.In.Type, layoutOf(&job)
	cType, operator := typeAndOperator(t, job.Operator)
	k := c.Own("scan.cu", "scan<%v, %v<%v>, %v, %v, %v, %v, %v>",
		cType, operator, cType, layout.name, job.Backward, scanThreads, layout.rows, layout.blocksPerProcessor)
	tileLen := scanThreads * layout.rows * packBytes / t.Size
	tiles := ceilDiv(layout.n, tileLen)
	// From much further ahead than an eighth of the cache, data is evicted before its block starts.
	tilesAhead := c.Device.Driver.Properties().L2Bytes / 8 / (tileLen * (t.Size + layout.flagSize))
	tree, epoch := c.Board(treeNodes(tiles) * nodeBytes(t.Size))
	if layout.skipsGaps && job.Out.Ptr != job.In.Ptr {
		c.Copy(job.Out.Memory, job.In.Memory)
	}
	var exclusive uint64
	if job.Exclusive {
		exclusive = 1
	}
	if layout.fields == nil {
		c.Pointer(driver.Array{Memory: job.Heads.Memory})
	} else {
		copy(c.Arg(len(layout.fields)), layout.fields)
	}
	c.Launch(k, device.Blocks(tiles, scanThreads),
		at(job.Out.Memory), at(job.In.Memory), number(layout.n), number(exclusive), at(tree), number(epoch), number(tilesAhead))
}

// nodeBytes is the size of a Node in tile_node.cuh.
func nodeBytes(valueBytes int) int { return 8 * ceilDiv(valueBytes, 4) }

// treeNodes counts the nodes of the tree in tile_prefix.cuh.
func treeNodes(leaves int) int {
	if leaves == 1 {
		return 1
	}
	return leaves + treeNodes(ceilDiv(leaves, lanes))
}
