package host

import (
	"math"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// scanBlock is the length of the pieces that a scan works in. It is fixed, so floats
// combine in the same order on any number of cores.
const scanBlock = 1024

// Scan implements primitive.Set.
func (Primitives) Scan(_ *device.Call, job primitive.Scan) {
	switch t := job.In.Type; t.Class {
	case element.Float:
		bySize(t, nil, nil, scanAs[float32], scanAs[float64])(job)
	case element.Signed:
		bySize(t, scanAs[int8], scanAs[int16], scanAs[int32], scanAs[int64])(job)
	default:
		bySize(t, scanAs[uint8], scanAs[uint16], scanAs[uint32], scanAs[uint64])(job)
	}
}

type scanner[T number] struct {
	operator            primitive.Operator
	identity            T
	exclusive, backward bool
}

func scanAs[T number](job primitive.Scan) {
	s := scanner[T]{job.Operator, identity[T](job.Operator, job.In.Type), job.Exclusive, job.Backward}
	s.scan(elements[T](job.Out), elements[T](job.In))
}

func identity[T number](operator primitive.Operator, t *element.Type) T {
	var lowest, highest T
	switch allBits := uint64(math.MaxUint64) >> (64 - 8*t.Size); t.Class {
	case element.Float:
		lowest, highest = T(math.Inf(-1)), T(math.Inf(1))
	case element.Signed:
		lowest, highest = T(allBits/2+1), T(allBits/2)
	default:
		highest = T(allBits)
	}
	return [...]T{primitive.Sum: 0, primitive.Product: 1, primitive.Minimum: highest, primitive.Maximum: lowest}[operator]
}

// scan totals each block, scans the totals to learn what comes before each block, and then scans the blocks.
func (s scanner[T]) scan(out, in []T) {
	if len(in) <= scanBlock {
		s.scanBlock(out, in, s.identity)
		return
	}
	before := make([]T, (len(in)+scanBlock-1)/scanBlock)
	eachBlock := func(visit func(block, lo, hi int)) {
		parallel.For(len(before), grain/scanBlock, func(first, end int) {
			for block := first; block < end; block++ {
				visit(block, block*scanBlock, min((block+1)*scanBlock, len(in)))
			}
		})
	}
	eachBlock(func(block, lo, hi int) { before[block] = s.total(in[lo:hi]) })
	ofTotals := s
	ofTotals.exclusive = true
	ofTotals.scan(before, before)
	eachBlock(func(block, lo, hi int) { s.scanBlock(out[lo:hi], in[lo:hi], before[block]) })
}

// The loops below are written out for each operator, because Go would call, not inline, a function passed in.

func (s scanner[T]) total(in []T) T {
	total := s.identity
	switch s.operator {
	case primitive.Sum:
		for _, x := range in {
			total += x
		}
	case primitive.Product:
		for _, x := range in {
			total *= x
		}
	case primitive.Minimum:
		for _, x := range in {
			total = min(total, x)
		}
	case primitive.Maximum:
		for _, x := range in {
			total = max(total, x)
		}
	}
	return total
}

// scanBlock keeps the block's running value apart from `before`, so that small floats are not lost against a large sum.
func (s scanner[T]) scanBlock(out, in []T, before T) {
	out = out[:len(in)]
	i, step := 0, 1
	if s.backward {
		i, step = len(in)-1, -1
	}
	running, previous := s.identity, before
	emit := func(through T) {
		if s.exclusive {
			out[i], previous = previous, through
		} else {
			out[i] = through
		}
	}
	switch s.operator {
	case primitive.Sum:
		for ; uint(i) < uint(len(in)); i += step {
			running += in[i]
			emit(before + running)
		}
	case primitive.Product:
		for running = before; uint(i) < uint(len(in)); i += step {
			running *= in[i]
			emit(running)
		}
	case primitive.Minimum:
		for running = before; uint(i) < uint(len(in)); i += step {
			running = min(running, in[i])
			emit(running)
		}
	case primitive.Maximum:
		for running = before; uint(i) < uint(len(in)); i += step {
			running = max(running, in[i])
			emit(running)
		}
	}
}
