package shadow

import (
	"iter"
	"math/bits"
)

// Class is a family of accesses. Two of one class never race, but for plain writes.
type Class uint8

// The classes. Update and Poll are the strong writes and reads: atomic, or volatile and used as a signal.
const (
	Write Class = iota
	Read
	Update
	Poll
	classes
)

// Site is where and how an access is made.
type Site uint16

// NewSite takes a place below 8192.
func NewSite(place uint16, class Class, compareAndSwap bool) Site {
	s := Site(place<<3) | Site(class)
	if compareAndSwap {
		s |= 4
	}
	return s
}

// Place returns the place that NewSite was given.
func (s Site) Place() uint16 { return uint16(s >> 3) }

// Class returns the class that NewSite was given.
func (s Site) Class() Class { return Class(s & 3) }

func (s Site) isCompareAndSwap() bool { return s&4 != 0 }

// Site returns where and how the access was made.
func (r Record) Site() Site { return Site(r) }

// Request is what some lanes of a warp do to one page.
type Request struct {
	Site
	// Observes reports that an update returns the old value, and so comes after all earlier ones.
	Observes bool
	Mask     uint32
	Size     int
	Offsets  [lanes]uint64 // multiples of Size
}

// Access is a request with its outcome.
type Access struct {
	Request
	// Changed has the lanes of a write that changed the memory.
	Changed uint32
	// Races gets the lanes that race, each with the other access.
	Races []Race
	// Crossed is set if it met another block in a way whose outcome depends on which of them ran first.
	Crossed bool
}

// Race is a lane of an Access that races with an earlier access.
type Race struct {
	Lane  int
	Other Record
}

// Page is the history of a stretch of memory, in cells as small as the smallest access so far.
// A cell has its last plain write, and for each other class two accesses that are as far apart as any.
type Page struct {
	size    int
	shift   uint8
	history [classes][]Record
	// Grown counts the bytes that the history has taken since its owner last set this to 0.
	Grown int
}

const widestShift = 4

// NewPage returns the page for size bytes, which is a multiple of 16.
func NewPage(size int) Page { return Page{size: size, shift: widestShift} }

// waysShift is the base-2 logarithm of the records in a cell.
func waysShift(c Class) uint8 { return min(uint8(c), 1) }

func (p *Page) prepare(c Class, size int) {
	shift := min(p.shift, uint8(bits.TrailingZeros(uint(size))))
	if shift == p.shift && p.history[c] != nil {
		return
	}
	for class, coarse := range p.history {
		if coarse == nil && Class(class) != c || coarse != nil && shift == p.shift {
			continue
		}
		ways := waysShift(Class(class))
		fine := make([]Record, p.size>>shift<<ways)
		for i := 0; coarse != nil && i < len(fine); i++ {
			fine[i] = coarse[i>>ways>>(p.shift-shift)<<ways|i&int(ways)]
		}
		p.history[class], p.Grown = fine, p.Grown+8*(len(fine)-len(coarse))
	}
	p.shift = shift
}

// rivals has a bit for each class that an access of some class can race with.
var rivals = [classes]uint8{
	Write:  1<<Read | 1<<Update | 1<<Poll, // and Write, which write sees to
	Read:   1<<Write | 1<<Update,
	Update: 1<<Write | 1<<Read,
	Poll:   1 << Write,
}

// Add checks an access against the history, and adds it. The page starts origin bytes into the offsets.
func (p *Page) Add(w *Warp, a *Access, origin uint64) {
	class := a.Class()
	p.prepare(class, a.Size)
	for rest := rivals[class]; rest != 0; rest &= rest - 1 {
		if rival := Class(bits.TrailingZeros8(rest)); p.history[rival] != nil {
			p.check(w, a, origin, rival)
		}
	}
	if class == Write {
		p.write(w, a, origin)
	} else {
		p.share(w, &a.Request, origin, w.block.now)
	}
}

func (p *Page) check(w *Warp, a *Access, origin uint64, rival Class) {
	b, ways := w.block, waysShift(rival)
	history, shift, count := p.history[rival], p.shift&7, uint64(a.Size)>>p.shift<<ways
	threadField, first, span, barrier := b.launch.threadField, b.first, b.span, b.barrier
	for rest := a.Mask; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros32(rest) % lanes
		at := (a.Offsets[lane] - origin) >> shift << (ways & 1)
		for _, r := range history[at : at+count] {
			if r == 0 || r < barrier && r&threadField-first < span || r&threadField == w.first+Record(lane)<<siteBits {
				continue
			}
			// A word that threads poll is a signal, and one that has seen it may read it again.
			isSignal := rival == Update && p.history[Poll] != nil && p.history[Poll][at] != 0
			if w.meet(a, lane, r, isSignal) == racing {
				break
			}
		}
	}
}

// relation is how an access stands to an earlier one of a rival class.
type relation uint8

const (
	ordered relation = iota
	harmless
	racing
)

// meet weighs a lane's access against such an earlier one.
func (w *Warp) meet(a *Access, lane int, r Record, excused bool) relation {
	if w.follows(r, lane) {
		return ordered
	}
	mine, theirs := a.Class(), r.Site().Class()
	heard, sure := w.heardOf(r)
	a.Crossed = a.Crossed || !w.block.made(r) && (!heard || !sure || mine != Read)
	switch {
	case heard:
		return ordered
	case excused:
	case mine == Write && theirs == Write && a.Changed>>lane&1 == 0: // the same value, whichever comes last
	case mine == Read && r.Site().isCompareAndSwap(), theirs == Read && a.isCompareAndSwap(): // a first guess, which it checks
	default:
		a.Races = append(a.Races, Race{lane, r})
		return racing
	}
	return harmless
}

func (p *Page) write(w *Warp, a *Access, origin uint64) {
	history, shift, count := p.history[Write], p.shift&7, uint64(a.Size)>>p.shift
	stamp := w.block.now | w.first | Record(a.Site)
	for rest := a.Mask; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros32(rest) % lanes
		at, found := (a.Offsets[lane]-origin)>>shift, ordered
		cells := history[at : at+count]
		for i, r := range cells {
			if r != 0 && found != racing {
				if found = w.meet(a, lane, r, false); found == harmless {
					continue // the other writer is the one to remember, should this thread go on to use the cell
				}
			}
			cells[i] = stamp + Record(lane)<<siteBits
		}
	}
}

func (p *Page) share(w *Warp, a *Request, origin uint64, time Record) {
	b := w.block
	history, shift, count := p.history[a.Class()], p.shift&7, uint64(a.Size)>>p.shift
	stamp, threadField, barrier, first, span := time|w.first|Record(a.Site), b.launch.threadField, b.barrier, b.first, b.span
	// distance is 0 for threads of this warp, 1 for others of this block, and 2 for the rest.
	distance := func(r Record) int {
		if r&threadField-first >= span {
			return 2
		}
		return int(min((r&threadField-w.first)>>siteBits/lanes, 1))
	}
	for rest := a.Mask; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros32(rest) % lanes
		mine, at := stamp+Record(lane)<<siteBits, (a.Offsets[lane]-origin)>>shift
		for end := at + count; at < end; at++ {
			cell := (*[2]Record)(history[2*at:])
			switch r := cell[0]; {
			case a.Observes:
				cell[0], cell[1] = mine, 0
			case r == 0:
				cell[0] = mine
			case distance(r) == 2:
				cell[1] = mine
			case r < barrier || distance(r) == 0 && w.follows(r, lane):
				cell[0] = mine
			case cell[1] == 0 || distance(cell[1]) < 2 && (distance(r) == 1 || distance(cell[1]) == 0 || cell[1] < barrier):
				cell[1] = mine
			}
		}
	}
}

// WrittenRanges yields the start and end of each stretch that has been written.
func (p *Page) WrittenRanges() iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) {
		for lo, hi, cell := 0, 0, 1<<p.shift; hi <= p.size; hi += cell {
			if hi < p.size && p.written(hi, cell) {
				continue
			}
			if lo < hi && !yield(lo, hi) {
				return
			}
			lo = hi + cell
		}
	}
}

// Writer returns the last plain write of the byte at offset, or one of its updates if it has any, or else 0.
func (p *Page) Writer(offset int) Record {
	cell := offset >> p.shift
	if updates := p.history[Update]; updates != nil && updates[2*cell] != 0 {
		return updates[2*cell]
	}
	if writes := p.history[Write]; writes != nil {
		return writes[cell]
	}
	return 0
}

// written reports whether any of the size bytes at offset has been written.
func (p *Page) written(offset, size int) bool {
	writes, updates := p.history[Write], p.history[Update]
	for cell := offset >> p.shift; cell <= (offset+size-1)>>p.shift; cell++ {
		if writes != nil && writes[cell] != 0 || updates != nil && updates[2*cell] != 0 {
			return true
		}
	}
	return false
}
