package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	// scanBlock is the length of the pieces that rounded sums and products are made of. It is fixed,
	// so they combine in the same order on any number of cores.
	scanBlock = 1024
	// scanGrain is larger than grain, since these loops take less than a cycle for an element.
	scanGrain = 1 << 18
)

// scanner scans and reduces bytes that hold elements of one type.
type scanner struct {
	scanLoops
	size                int
	identity            uint64
	rounds              bool // the order of operations shows in the result
	exclusive, backward bool
	oneCore             bool
}

func newScanner(op primitive.Operator, t *element.Type) scanner {
	return scanner{
		scanLoops: loopsFor(op, t), size: t.Size, identity: op.Identity(t),
		rounds: t.Class == element.Float && (op == primitive.Sum || op == primitive.Product),
	}
}

// Reduce implements primitive.Set.
func (Primitives) Reduce(_ *device.Call, in primitive.Array, op primitive.Operator) uint64 {
	s, data := newScanner(op, in.Type), in.Host
	for {
		n := len(data) / s.size
		b := s.cut(n, 0)
		if b.count == 1 {
			return s.total(unsafe.Pointer(&data[0]), n, s.identity)
		}
		data, _ = s.totals(data, heads{}, b, 0, b.count)
	}
}

// Scan implements primitive.Set.
func (Primitives) Scan(_ *device.Call, job primitive.Scan) {
	s := newScanner(job.Operator, job.In.Type)
	s.exclusive, s.backward = job.Exclusive, job.Backward
	switch {
	case job.Rows.Count > 0:
		s.scanRows(job.Out.Host, job.In.Host, job.Rows)
	case job.Heads.Exists():
		s.scan(job.Out.Host, job.In.Host, heads{job.Heads.Host, job.Heads.Type.Size})
	default:
		s.scan(job.Out.Host, job.In.Host, heads{})
	}
}

// blocks cuts n elements into count pieces of one length, but for a shorter last one, for `cores` cores to share.
type blocks struct{ n, length, count, cores int }

func (s *scanner) cut(n, flagSize int) blocks {
	b := blocks{n: n, length: n, cores: 1}
	if !s.oneCore {
		b.cores = parallel.Parts(n*(1+flagSize/2), scanGrain)
	}
	switch {
	case s.rounds:
		b.length = scanBlock
	case b.cores > 1:
		b.length = scanGrain / 16
	}
	b.count = (n + b.length - 1) / b.length
	return b
}

func (b blocks) bounds(block int) (lo, hi int) { return block * b.length, min((block+1)*b.length, b.n) }

// totals returns what each block from first to end-1 passes on to the next, and whether a segment starts in it.
func (s *scanner) totals(in []byte, h heads, b blocks, first, end int) (totals, restarts []byte) {
	totals, restarts = make([]byte, (b.count*s.size+7)&^7)[:b.count*s.size], make([]byte, b.count)
	parallel.Each(end-first, b.cores, func(_, from, to int) {
		for block := first + from; block < first+to; block++ {
			lo, hi := b.bounds(block)
			lo, hi, restarted := h.lastRun(lo, hi, s.backward)
			if restarted {
				restarts[block] = 1
			}
			total := s.total(unsafe.Pointer(&in[lo*s.size]), hi-lo, s.identity)
			copy(totals[block*s.size:][:s.size], unsafe.Slice((*byte)(unsafe.Pointer(&total)), s.size))
		}
	})
	return totals, restarts
}

// scan totals each block, scans the totals to learn what comes before each block, and then scans the blocks.
func (s *scanner) scan(out, in []byte, h heads) {
	b := s.cut(len(in)/s.size, h.size)
	if b.count == 1 {
		s.scanBlock(out, in, h, 0, b.n, s.identity)
		return
	}
	through, restarts := s.totals(in, h, b, 0, b.count)
	ofTotals, step := *s, 1
	ofTotals.exclusive = false
	if s.backward {
		// A head is a segment's leftmost block, which lies just right of a block where the scan restarts.
		restarts, step = append([]byte{0}, restarts[:b.count-1]...), -1
	}
	ofTotals.scan(through, through, heads{restarts, 1})
	parallel.Each(b.count, b.cores, func(_, first, end int) {
		for block := first; block < end; block++ {
			before := s.identity
			if previous := block - step; previous >= 0 && previous < b.count {
				copy(unsafe.Slice((*byte)(unsafe.Pointer(&before)), s.size), through[previous*s.size:])
			}
			lo, hi := b.bounds(block)
			s.scanBlock(out, in, h, lo, hi, before)
		}
	})
}

// over returns a walk over elements lo to hi-1.
func (s *scanner) over(out, in []byte, lo, hi int) walk {
	w := walk{
		out: unsafe.Pointer(&out[0]), in: unsafe.Pointer(&in[0]), first: lo, n: hi - lo, step: 1,
		exclusive: s.exclusive, identity: s.identity, count: 1, before: s.identity,
	}
	if s.backward {
		w.first, w.step = hi-1, -1
	}
	return w
}

// scanBlock scans elements lo to hi-1, where the first segment goes on from `before`.
func (s *scanner) scanBlock(out, in []byte, h heads, lo, hi int, before uint64) {
	w := s.over(out, in, lo, hi)
	w.n, w.before = h.firstRun(lo, hi, s.backward), before
	s.rows(&w)
	if w.n == hi-lo {
		return
	}
	w.first, w.n = w.first+w.n*w.step, hi-lo-w.n
	h.attach(&w)
	s.segments(&w)
}

// scanRows shares out the rows or, if they are few and long, each row.
func (s *scanner) scanRows(out, in []byte, rows primitive.Rows) {
	cores := parallel.Parts(rows.Count*rows.Pitch, scanGrain/4)
	if rows.Count < 4*cores && rows.Count%cores != 0 && rows.Len >= 2*scanGrain {
		cores = 1
	}
	s.oneCore = cores > 1
	pitch, length := rows.Pitch*s.size, rows.Len*s.size
	copyGaps := pitch > length && &out[0] != &in[0]
	parallel.Each(rows.Count, min(cores, rows.Count), func(_, first, end int) {
		if rows.Len > scanBlock {
			for row := first; row < end; row++ {
				lo := row * pitch
				s.scan(out[lo:lo+length], in[lo:lo+length], heads{})
				if copyGaps {
					copy(out[lo+length:], in[lo+length:min(lo+pitch, len(in))])
				}
			}
			return
		}
		// One copy of several rows with their gaps is quicker than one for each gap.
		const batchBytes = 8 << 10
		w := s.over(out, in, 0, rows.Len)
		start, batch := w.first, 1+batchBytes/pitch
		for row := first; row < end; row += batch {
			w.first, w.count, w.pitch = start+row*rows.Pitch, min(batch, end-row), rows.Pitch
			if copyGaps {
				copy(out[row*pitch:], in[row*pitch:min((row+w.count)*pitch, len(in))])
			}
			s.rows(&w)
		}
	})
}
