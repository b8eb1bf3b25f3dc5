package gpu

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const histogramLoads = 4

// histogramShape is how a histogram is counted: by which kernel of histogram.cu, and in what shares.
type histogramShape struct {
	kernel                       string
	blocks, threads, sharedBytes int
	batchesEach                  int
	counterBits                  int // the kernel's copyBits or slotBits
}

func chooseHistogram(card *driver.Properties, n, elementBytes, bins int) histogramShape {
	const (
		counterBytes  = 4
		mostCopyBits  = 5
		roomForCopies = 40 << 10
		slotBits      = 12
	)
	rows := bins
	if elementBytes == 1 {
		rows = 256
	}
	// A processor runs 1,024 threads: as two blocks, unless the counters need all of its shared memory.
	s := histogramShape{kernel: "countFewBins", threads: 512, sharedBytes: (rows + 1) * counterBytes}
	room, blocks, longestShare := card.MaxSharedPerBlock/2-reservedShared, 2*card.Processors, 1<<31
	switch {
	case s.sharedBytes <= room:
		for s.counterBits < mostCopyBits && 2*s.sharedBytes <= min(room, roomForCopies) {
			s.counterBits, s.sharedBytes = s.counterBits+1, 2*s.sharedBytes
		}
	case s.sharedBytes <= card.MaxSharedPerBlock:
		s.threads, blocks = 1024, card.Processors
	default:
		// Shares are short, because a bin that gets crowded late in one may find its slot taken.
		s.kernel, s.counterBits, s.sharedBytes, longestShare = "countManyBins", slotBits, 2*counterBytes<<slotBits, 1<<15
	}
	batch := s.threads * histogramLoads * packBytes / elementBytes
	batches := ceilDiv(n, batch)
	s.batchesEach = min(ceilDiv(batches, blocks), ceilDiv(longestShare, batch))
	s.blocks = ceilDiv(batches, s.batchesEach)
	return s
}

// Histogram implements primitive.Set.
func (Primitives) Histogram(c *device.Call, job primitive.Histogram) {
	n, bins := job.In.Len(), job.Out.Len()
	s := chooseHistogram(c.Device.Driver.Properties(), n, job.In.Type.Size, bins)
	types, fields := binRule(job)
	k := c.Own("histogram.cu", fmt.Sprintf("%s<%s, %d, %d>", s.kernel, types, s.threads, histogramLoads))
	shape := device.Blocks(s.blocks, s.threads)
	shape.SharedBytes = s.sharedBytes

	c.Zero(job.Out.Memory)
	rule := c.Arg(8 * len(fields))
	for i, field := range fields {
		binary.LittleEndian.PutUint64(rule[8*i:], field)
	}
	c.Launch(k, shape, at(job.Out.Memory), number(bins), at(job.In.Memory), number(n), number(s.batchesEach), number(s.counterBits))
}

// binRule returns the C types of the job's elements and of its rule in bins.cuh, and that rule's fields.
func binRule(job primitive.Histogram) (types string, fields []uint64) {
	if w := job.Whole; w != nil {
		return fmt.Sprintf("%s, WholeBins<%[1]s, %d>", element.Word(job.In.Type.Size), w.Places),
			slices.Concat([]uint64{w.First, w.Span}, w.Start[:1+w.Places], w.Step[:1+w.Places])
	}
	e := job.Edges
	for _, x := range []float64{e.First, e.End, e.Start, e.Width, e.Divisor, e.Scale, e.Offset} {
		fields = append(fields, math.Float64bits(x))
	}
	return fmt.Sprintf("%s, EdgeBins<%[1]s, %t>", job.In.Type.CName(), e.Single), append(fields, e.Doubt, e.Reach)
}
