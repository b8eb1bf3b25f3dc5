package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// A scan works in blocks, each of which a core walks through piece by piece. Both lengths are fixed,
// so floats combine in the same order on any number of cores.
const (
	scanPiece = 1 << 10
	scanBlock = 1 << 15
	// scanGrain is larger than grain, since these loops take about a cycle for an element, and a scan wakes cores twice.
	scanGrain = 1 << 18
)

// scanner scans and reduces bytes that hold elements of one type. Single values are in the low bytes of a word.
type scanner struct {
	walker              walkFunc
	size                int
	identity            uint64
	rounds              bool // the order of operations shows in the result
	exclusive, backward bool
	oneCore             bool
}

func newScanner(op primitive.Operator, t *element.Type) scanner {
	return scanner{
		walker: walkerFor(op, t), size: t.Size, identity: op.Identity(t),
		rounds: t.Class == element.Float && (op == primitive.Sum || op == primitive.Product),
	}
}

// Reduce implements primitive.Set.
func (Primitives) Reduce(_ *device.Call, in primitive.Array, op primitive.Operator) uint64 {
	s, data := newScanner(op, in.Type), in.Host
	for n := in.Len(); n > scanBlock; n = len(data) / s.size {
		data, _ = s.totals(data, heads{}, 0, blocksIn(n), parallel.Parts(n, scanGrain))
	}
	return s.total(s.newWalk(data, data), 0, len(data)/s.size)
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

func blocksIn(n int) int { return (n + scanBlock - 1) / scanBlock }

func (s *scanner) newWalk(out, in []byte) *walk {
	w := &walk{out: unsafe.Pointer(&out[0]), in: unsafe.Pointer(&in[0]), step: 1, exclusive: s.exclusive, identity: s.identity, count: 1}
	if s.backward {
		w.step = -1
	}
	return w
}

func (s *scanner) bytesOf(value *uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), s.size)
}

// total combines elements lo to hi-1.
func (s *scanner) total(w *walk, lo, hi int) uint64 {
	w.kind, w.carry = walkTotal, s.identity
	for w.first = lo; w.first < hi; w.first += scanPiece {
		w.n = min(scanPiece, hi-w.first)
		w.carry = s.walker(w)
	}
	return w.carry
}

// totals returns what each block passes on to the next, and whether the scan restarts in it.
// It looks only at blocks first to end-1.
func (s *scanner) totals(in []byte, h heads, first, end, cores int) (totals, restarts []byte) {
	n := len(in) / s.size
	totals, restarts = make([]byte, blocksIn(n)*s.size), make([]byte, blocksIn(n))
	parallel.Each(end-first, cores, func(_, from, to int) {
		w := s.newWalk(in, in)
		for block := first + from; block < first+to; block++ {
			lo, hi, restarted := h.lastRun(block*scanBlock, min((block+1)*scanBlock, n), s.backward)
			if restarted {
				restarts[block] = 1
			}
			total := s.total(w, lo, hi)
			copy(totals[block*s.size:], s.bytesOf(&total))
		}
	})
	return totals, restarts
}

// scan totals the blocks, scans the totals to learn what comes before each block, and then scans the blocks.
// Where the order makes no difference, a core takes all its blocks as one, so the last core's need no totals.
func (s *scanner) scan(out, in []byte, h heads) {
	n, cores := len(in)/s.size, 1
	if h.size > 0 && !s.oneCore {
		cores = parallel.Parts(n, scanGrain/2)
	} else if !s.oneCore {
		cores = parallel.Parts(n, scanGrain)
	}
	blocks := blocksIn(n)
	parts := cores
	if s.rounds {
		parts = blocks
	}
	if parts == 1 {
		s.scanRange(s.newWalk(out, in), h, 0, n, s.identity)
		return
	}
	firstBlockOf := func(part int) int { return blocks * part / parts }

	var through, restarts []byte
	if s.backward {
		through, restarts = s.totals(in, h, firstBlockOf(1), blocks, cores)
		restarts = append([]byte{0}, restarts[:blocks-1]...) // a head is just right of where the scan restarts
	} else {
		through, restarts = s.totals(in, h, 0, firstBlockOf(parts-1), cores)
	}
	ofTotals := *s
	ofTotals.exclusive = false
	ofTotals.scan(through, through, heads{restarts, 1})

	parallel.Each(parts, cores, func(_, from, to int) {
		w := s.newWalk(out, in)
		for part := from; part < to; part++ {
			first, end, before := firstBlockOf(part), firstBlockOf(part+1), s.identity
			if s.backward && end < blocks {
				copy(s.bytesOf(&before), through[end*s.size:])
			} else if !s.backward && first > 0 {
				copy(s.bytesOf(&before), through[(first-1)*s.size:])
			}
			s.scanRange(w, h, first*scanBlock, min(end*scanBlock, n), before)
		}
	})
}

// scanRange scans elements lo to hi-1, where the first segment goes on from `before`.
// Up to a head it takes the quick loop. From there it takes the one that tests each flag, for longer if heads are dense.
func (s *scanner) scanRange(w *walk, h heads, lo, hi int, before uint64) {
	const shortRun, shortStretch = 64, 8
	w.carry = before
	take := func(kind walkKind, n int) {
		if w.kind, w.n = kind, n; s.backward {
			w.first, hi = hi-1, hi-n
		} else {
			w.first, lo = lo, lo+n
		}
		if kind >= walkSegments {
			h.attach(w)
		}
		w.carry = s.walker(w)
	}
	for stretch := shortStretch; lo < hi; {
		from, to := lo, min(lo+scanPiece, hi)
		if s.backward {
			from, to = max(lo, hi-scanPiece), hi
		}
		run := h.firstRun(from, to, s.backward)
		take(walkRows, run)
		if stretch = min(4*stretch, scanPiece); run >= shortRun {
			stretch = shortStretch
		}
		switch {
		case run == to-from:
		case hi-lo == 1:
			w.carry = s.identity
			take(walkRows, 1)
		case h.size == 1 && !s.backward && hi-lo >= shortStretch:
			take(walkByteSegments, min(stretch, hi-lo)&^7)
		default:
			take(walkSegments, min(stretch, hi-lo)&^1)
		}
	}
}

// scanRows shares out the rows or, if they are few and long, each row.
func (s *scanner) scanRows(out, in []byte, rows primitive.Rows) {
	cores := parallel.Parts(rows.Count*rows.Pitch, scanGrain/2)
	if rows.Count < 4*cores && rows.Count%cores != 0 && rows.Len >= 2*scanGrain {
		cores = 1
	}
	s.oneCore = cores > 1
	pitch, length := rows.Pitch*s.size, rows.Len*s.size
	copyGaps := pitch > length && &out[0] != &in[0]
	parallel.Each(rows.Count, min(cores, rows.Count), func(_, first, end int) {
		if rows.Len > scanPiece {
			for lo := first * pitch; lo < end*pitch; lo += pitch {
				s.scan(out[lo:lo+length], in[lo:lo+length], heads{})
				if copyGaps {
					copy(out[lo+length:], in[lo+length:min(lo+pitch, len(in))])
				}
			}
			return
		}
		// One copy of several rows with their gaps is quicker than one for each gap.
		const batchBytes = 8 << 10
		w, batch := s.newWalk(out, in), 1+batchBytes/pitch
		w.kind, w.n, w.pitch, w.carry = walkRows, rows.Len, rows.Pitch, s.identity
		if rows.Len < 16 {
			w.kind = walkShortRows
		}
		for row := first; row < end; row += batch {
			w.first, w.count = row*rows.Pitch, min(batch, end-row)
			if s.backward {
				w.first += rows.Len - 1
			}
			if copyGaps {
				copy(out[row*pitch:], in[row*pitch:min((row+w.count)*pitch, len(in))])
			}
			s.walker(w)
		}
	})
}
