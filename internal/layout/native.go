package layout

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/parallel"
)

const (
	// blockBytes of structs stay in the first cache while each field has its turn.
	blockBytes = 8 << 10
	// grainBytes are the fewest that are worth waking another core for.
	grainBytes = 256 << 10
)

// Native runs a job in parallel Go, on the Host side of its memories. It needs no device and no compiler.
func (l *Layout) Native(job Job) {
	n, _ := l.count(job)
	parallel.For(n, max(1, grainBytes/l.Elem.Size), func(lo, hi int) { l.nativeRange(job, lo, hi) })
}

func (l *Layout) nativeRange(job Job, lo, hi int) {
	size := l.Elem.Size
	if l.Plain() {
		dst, src := l.plainCopy(job)
		copy(dst.Host[lo*size:hi*size], src.Host[lo*size:hi*size])
		return
	}
	_, total := l.count(job)
	pitch := l.pitch(total)
	const fewest = 64 // elements, which fill a cache line of any column
	for block := max(fewest, blockBytes/size/fewest*fewest); lo < hi; lo += block {
		n := min(block, hi-lo)
		structs := job.Structs.Host[lo*size : (lo+n)*size]
		if job.Direction == ToStructs && l.Packed < size {
			clear(structs)
		}
		for _, f := range l.Fields {
			width := f.Elem.Size
			column := job.Columns.Host[pitch*f.before+(job.Before+lo)*width:][:n*width]
			fieldMovers[width](job.Direction, column, structs[f.Offset:], size)
		}
	}
}

// fieldMovers has moveField for each size of field. Arrays of bytes move as one word, and need no alignment.
var fieldMovers = [...]func(Direction, []byte, []byte, int){
	1: moveField[[1]byte], 2: moveField[[2]byte], 4: moveField[[4]byte], 8: moveField[[8]byte], 16: moveField[[16]byte],
}

// moveField copies between all of a column and the values that lie stride bytes apart from the start of structs.
func moveField[F any](direction Direction, column, structs []byte, stride int) {
	var zero F
	values := unsafe.Slice((*F)(unsafe.Pointer(&column[0])), len(column)/int(unsafe.Sizeof(zero)))
	first, at := unsafe.Pointer(&structs[0]), 0
	if direction == ToColumns {
		for ; len(values) >= 4; values, at = values[4:], at+4*stride {
			p := unsafe.Add(first, at)
			values[0] = *(*F)(p)
			values[1] = *(*F)(unsafe.Add(p, stride))
			values[2] = *(*F)(unsafe.Add(p, 2*stride))
			values[3] = *(*F)(unsafe.Add(p, 3*stride))
		}
		for i := range values {
			values[i] = *(*F)(unsafe.Add(first, at+i*stride))
		}
		return
	}
	for ; len(values) >= 4; values, at = values[4:], at+4*stride {
		p := unsafe.Add(first, at)
		*(*F)(p) = values[0]
		*(*F)(unsafe.Add(p, stride)) = values[1]
		*(*F)(unsafe.Add(p, 2*stride)) = values[2]
		*(*F)(unsafe.Add(p, 3*stride)) = values[3]
	}
	for i := range values {
		*(*F)(unsafe.Add(first, at+i*stride)) = values[i]
	}
}
